// Cuts a file into tokens and directives, once, for all the permutations that read it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/token.hpp"
#include "support/diagnostic.hpp"

namespace baker::source {

enum class LineKind : uint8_t {
  define,
  undef,
  if_,
  ifdef,
  ifndef,
  elif_,
  else_,
  endif,
  include,
  line,
  error,
  pragma,
  version,
  extension,
  unknown,  ///< Its tokens start with the directive's name; a lone `#` has none.
  code,     ///< All the lines up to the next directive.
};

/// A directive's tokens are those after its name.
struct Segment {
  LineKind kind = LineKind::code;
  uint32_t line = 0;
  uint32_t last_line = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t offset = 0;  ///< Of its first character in `LexedFile::joined`.
};

/// A `//` comment that ends in a backslash.
struct ContinuedComment {
  uint32_t line = 0;
  bool hides_code = false;
  uint32_t offset = 0;  ///< In `LexedFile::joined`.
};

/// Its tokens point into it, so it stays where it was made. Lines are physical ones.
class LexedFile {
 public:
  explicit LexedFile(std::string_view bytes);
  LexedFile(const LexedFile&) = delete;

  /// What the tokens point into: the text, with continued lines joined.
  std::string_view joined() const { return spliced_.empty() ? text : spliced_; }

  Tokens tokens_of(const Segment& segment) const {
    return Tokens(tokens).subspan(segment.begin, segment.end - segment.begin);
  }

  std::string text;  ///< With no byte order mark, and LF for every line ending.
  std::vector<Token> tokens;
  std::vector<Segment> segments;
  std::vector<ContinuedComment> continued_comments;
  /// The first line that clang would cut into other tokens, or zero. There, a backslash continues a line even
  /// if blanks follow it, and a comment cannot start after a lone apostrophe.
  uint32_t line_unlike_clang = 0;
  std::optional<Diagnostic> error;  ///< Has no file name.
  uint32_t error_offset = 0;        ///< In `joined`, if the error has a line.

 private:
  std::string spliced_;  ///< `text` without its line continuations, if it has any.
};

/// The first token of `text`, which is not empty and starts with neither white space nor a comment.
Token lex_token(std::string_view text);

/// The swizzle of a number such as `1.xxx`, which is one token to us and three to dxc.
std::optional<Token> swizzle_in_number(const Token& token);

}  // namespace baker::source
