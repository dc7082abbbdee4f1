#include "compiler/source/source_rewriter.hpp"

#include <fmt/core.h>

namespace baker::source {

void SourceRewriter::replace(Tokens tokens, std::string_view name) {
  const Token& first = tokens.front();
  const std::string_view old_text(first.start, tokens.back().start + tokens.back().size);
  for (; line_ < first.line; ++line_) copy(rest_.find('\n') + 1);
  // A comment may spell the name too, so it is found by its distance from the end of the line.
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  const std::string_view from_token = joined_.substr(first.start - joined_.data());
  const std::string_view tail = from_token.substr(0, from_token.find('\n'));
  const size_t at = line.ends_with(tail) ? line.size() - tail.size() : line.find(old_text);
  if (at == std::string_view::npos || old_text.contains('\n')) {
    failed_line = first.line;
    return;
  }
  copy(at);
  rest_.remove_prefix(old_text.size());
  text_ += fmt::format("\"{}\"", name);
}

void SourceRewriter::copy(size_t size) {
  text_.append(rest_.substr(0, size));
  rest_.remove_prefix(size);
}

}  // namespace baker::source
