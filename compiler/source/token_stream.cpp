#include "compiler/source/token_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

namespace baker {
namespace {

/// More blank lines than this become a `#line` directive.
constexpr uint32_t max_blank_lines = 8;
/// At the top, where a `#version` may come, and no `#line` can go before it.
constexpr uint32_t max_leading_lines = 1 << 16;

bool is(std::string_view token, char punctuation) { return token.size() == 1 && token[0] == punctuation; }

bool is_identifier(std::string_view token) {
  const char first = token[0];
  return first == '_' || (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
}

/// A space goes wherever two tokens could fuse, and in some more places for the reader of `-E`.
bool needs_space(std::string_view left, std::string_view right) {
  if (is(left, '(') || is(left, '[')) return false;
  if (is(right, ')') || is(right, ']') || is(right, ',') || is(right, ';')) return false;
  const bool after_operand = is_identifier(left) || is(left, ')') || is(left, ']');
  if (after_operand && (is(right, '(') || is(right, '[') || is(right, '.'))) return false;
  return !(is(left, '.') && is_identifier(right));
}

class Renderer {
 public:
  explicit Renderer(const TokenStream& stream) : stream_(stream) {}

  void write(std::string_view token, const TokenLine& place) {
    const bool is_directive = token[0] == '#';
    if (is_directive) end_line();
    // A directive that stands on no line of the source, or must come before any `#line`, is not placed.
    if (place.line != 0 || !is_directive) move_to(place);
    if (!previous_.empty() && needs_space(previous_, token)) text += ' ';
    text += token;
    previous_ = token;
    if (is_directive) end_line();
  }

  void end_line() {
    if (std::exchange(previous_, {}).empty()) return;
    text += '\n';
    ++line_;
  }

  std::string text;

 private:
  void move_to(const TokenLine& place) {
    if (place.file == file_ && place.line == line_) return;
    end_line();
    const bool is_near = place.line - line_ <= (text.empty() ? max_leading_lines : max_blank_lines);
    if (place.file == file_ && place.line >= line_ && is_near) {
      text.append(place.line - line_, '\n');
    } else {
      text += fmt::format("#line {}", static_cast<int32_t>(place.line - !stream_.line_directive_sets_next));
      if (place.file != file_) text += fmt::format(" \"{}\"", stream_.files[place.file]);
      text += '\n';
    }
    file_ = place.file;
    line_ = place.line;
  }

  const TokenStream& stream_;
  std::string_view previous_;  ///< On the current line.
  uint32_t file_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

const TokenLine& TokenStream::line_of(uint32_t token) const {
  return *std::prev(std::ranges::upper_bound(lines, token, {}, &TokenLine::first_token));
}

std::string TokenStream::text() const {
  Renderer renderer(*this);
  renderer.text.reserve(tokens.size() * 6);
  for (size_t at = 0; at < lines.size(); ++at) {
    const size_t end = at + 1 < lines.size() ? lines[at + 1].first_token : tokens.size();
    for (size_t token = lines[at].first_token; token < end; ++token)
      renderer.write(spellings[tokens[token]], lines[at]);
  }
  renderer.end_line();
  return std::move(renderer.text);
}

std::optional<uint32_t> TokenStream::token_at(std::string_view file, uint32_t line, uint32_t column) const {
  for (size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].line != line || files[lines[at].file] != file) continue;
    const size_t end = at + 1 < lines.size() ? lines[at + 1].first_token : tokens.size();
    size_t width = 0;
    for (uint32_t token = lines[at].first_token; token < end; ++token) {
      if (width != 0 && needs_space(spellings[tokens[token - 1]], spellings[tokens[token]])) ++width;
      width += spellings[tokens[token]].size();
      if (column <= width) return token;
    }
  }
  return std::nullopt;
}

}  // namespace baker
