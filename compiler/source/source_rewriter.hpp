#pragma once

#include "compiler/source/lexer.hpp"

namespace baker::source {

/// Replaces some tokens of a file with names in quotes, in their order, and keeps its lines.
class SourceRewriter {
 public:
  explicit SourceRewriter(const LexedFile& file) : rest_(file.text), joined_(file.joined()) {}

  /// `tokens` follow each other, and one name takes the place of them all.
  void replace(Tokens tokens, std::string_view name);

  std::string finish() && { return std::move(text_.append(rest_)); }

  uint32_t failed_line = 0;  ///< Of tokens that a line continuation cuts in two.

 private:
  void copy(size_t size);

  std::string_view rest_;
  std::string_view joined_;
  std::string text_;
  uint32_t line_ = 1;
};

}  // namespace baker::source
