#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace baker {

/// The tokens from `first_token` up to the next run's stand on one line.
struct TokenLine {
  uint32_t first_token = 0;
  uint32_t file = 0;  ///< A position in `TokenStream::files`.
  uint32_t line = 0;  ///< With `#line` applied. It is zero for a directive that the preprocessor added.

  bool operator==(const TokenLine&) const = default;
};

/// A preprocessed shader. Each spelling is stored once, so a reader classifies it once, and can keep a symbol
/// table as an array.
struct TokenStream {
  /// A directive that is left for the front end, such as `#extension A : enable`, is one token. Its words are
  /// separated by single spaces.
  std::vector<std::string> spellings;
  std::vector<uint32_t> tokens;  ///< Positions in `spellings`.
  std::vector<TokenLine> lines;  ///< In the order of the tokens.
  std::vector<std::string> files;
  /// Before GLSL 3.30, `#line` numbers its own line and not the next.
  bool line_directive_sets_next = true;

  /// `token` is a position in `tokens`, which is not empty. One past the end is on the last line.
  const TokenLine& line_of(uint32_t token) const;

  /// Text that reads back as the same tokens in the same places.
  std::string text() const;
  /// The position of the token that covers a place in that text. The column counts from 1.
  std::optional<uint32_t> token_at(std::string_view file, uint32_t line, uint32_t column) const;

  bool operator==(const TokenStream&) const = default;
};

}  // namespace baker
