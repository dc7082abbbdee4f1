#include "compiler/source/lexer.hpp"

#include <algorithm>

#include "compiler/source/prune.hpp"
#include "support/files.hpp"
#include "support/line_ends.hpp"
#include "support/shader_kinds.hpp"

namespace baker::source {
namespace {

// In the order of LineKind.
constexpr std::string_view directive_names[] = {"define", "undef",  "if",      "ifdef",    "ifndef",
                                                "elif",   "else",   "endif",   "include",  "line",
                                                "error",  "pragma", "version", "extension"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

Token make_token(std::string_view text, size_t size, TokenKind kind) {
  return {.start = text.data(), .size = static_cast<uint32_t>(size), .kind = kind};
}

Token lex_identifier(std::string_view text) {
  uint32_t hash = 2166136261;  // FNV-1a
  size_t size = 0;
  for (; size < text.size() && (is_letter(text[size]) || is_digit(text[size])); ++size) {
    hash = (hash ^ static_cast<uint8_t>(text[size])) * 16777619;
  }
  Token token = make_token(text, size, TokenKind::identifier);
  token.hash = hash;
  token.reserved = text.starts_with("GL_") || text.starts_with("__") || token.is("VULKAN");
  token.effectful = is_effectful(token.text());
  return token;
}

// Any suffix belongs to the number, for the front end to judge. A second dot starts a swizzle: `1.0.xxx`.
size_t number_size(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  const char exponent = hex ? 'p' : 'e';
  bool dot_allowed = true;
  size_t size = hex ? 2 : 0;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    if (c == '.' && dot_allowed) {
      dot_allowed = false;
    } else if (is_letter(c)) {
      dot_allowed &= hex && (c | 0x20) >= 'a' && (c | 0x20) <= 'f';
    } else if (!is_digit(c) && !((c == '+' || c == '-') && (text[size - 1] | 0x20) == exponent)) {
      break;
    }
  }
  return text.starts_with("1.#INF") ? 6 : size;  // HLSL's infinity.
}

Token lex_string(std::string_view text) {
  size_t size = 1;
  for (; size < text.size() && text[size] != '\n'; ++size) {
    if (text[size] == '"') return make_token(text, size + 1, TokenKind::string);
    if (text[size] == '\\' && size + 1 < text.size() && text[size + 1] != '\n') ++size;
  }
  return make_token(text, size, TokenKind::stray);
}

/// HLSL has these, as numbers.
Token lex_character(std::string_view text) {
  const size_t size = text.starts_with("'\\") ? 4 : 3;
  const bool is_whole = text.size() >= size && text[size - 1] == '\'' && !text.substr(0, size).contains('\n');
  return is_whole ? make_token(text, size, TokenKind::number) : make_token(text, 1, TokenKind::stray);
}

Token lex_punctuation(std::string_view text) {
  const char first = text[0];
  const auto first_in = [&](std::string_view set) { return set.find(first) != std::string_view::npos; };
  const char second = text.size() > 1 ? text[1] : '\n';
  if (first == '#') return make_token(text, second == '#' ? 2 : 1, TokenKind::stray);
  if (!first_in("(),;.[]{}=+-*/<>!&|^%?:~")) return make_token(text, 1, TokenKind::stray);
  size_t size = 1;
  if (second == first && first_in("+-&|^<>:"))
    size = text.starts_with("<<=") || text.starts_with(">>=") ? 3 : 2;
  if (second == '=' && first_in("=+-*/<>!&|^%")) size = 2;
  return make_token(text, size, TokenKind::punctuation);
}

/// Appends `text` without its line continuations to `spliced`, if it has any, and says where they were.
std::vector<size_t> splice_lines(std::string_view text, std::string& spliced) {
  std::vector<size_t> offsets;
  for (size_t end = 0; (end = text.find("\\\n")) != std::string_view::npos; text.remove_prefix(end + 2)) {
    offsets.push_back(spliced.append(text.substr(0, end)).size());
  }
  if (!offsets.empty()) spliced.append(text);
  return offsets;
}

/// Zero if there is none.
uint32_t first_line_ending_in_backslash_and_blanks(std::string_view text) {
  for (size_t at = 0; (at = text.find('\\', at)) != text.npos; ++at) {
    const size_t next = text.find_first_not_of(" \t\f\v", at + 1);
    if (next != at + 1 && next != text.npos && text[next] == '\n')
      return static_cast<uint32_t>(std::ranges::count(text.substr(0, at), '\n')) + 1;
  }
  return 0;
}

class Scanner {
 public:
  Scanner(LexedFile& file, std::string_view text, std::vector<size_t> splices)
      : file_(file), text_(text), splices_(std::move(splices)) {}

  void scan() {
    file_.tokens.reserve(text_.size() / 4);
    for (skip_space(); offset_ < text_.size(); skip_space()) {
      if (text_[offset_] == '#') {
        scan_directive();
      } else if (text_[offset_] != '\n') {
        if (file_.segments.empty() || file_.segments.back().kind != LineKind::code) start(LineKind::code);
        scan_rest_of_line();
      }
      ++offset_;
      ++line_;
    }
  }

 private:
  std::string_view rest() const { return text_.substr(offset_); }
  uint32_t offset() const { return static_cast<uint32_t>(offset_); }
  bool at_end_of_line() const { return offset_ >= text_.size() || text_[offset_] == '\n'; }

  uint32_t line() {
    for (; next_splice_ < splices_.size() && splices_[next_splice_] <= offset_; ++next_splice_) ++line_;
    return line_;
  }

  void start(LineKind kind) {
    const auto first = static_cast<uint32_t>(file_.tokens.size());
    file_.segments.push_back(
        {.kind = kind, .line = line(), .begin = first, .end = first, .offset = offset()});
  }

  void add(const Token& token, bool spaced) {
    Token& added = file_.tokens.emplace_back(token);
    added.line = line();
    added.spaced = spaced;
    offset_ += token.size;
    if (token.is('\'') && file_.line_unlike_clang == 0 && rest().substr(0, rest().find('\n')).contains("/*"))
      file_.line_unlike_clang = added.line;
  }

  void scan_directive() {
    start(LineKind::unknown);
    ++offset_;
    skip_space();
    if (!at_end_of_line()) {
      const Token name = lex_token(rest());
      if (const auto kind = parse_name<LineKind>(directive_names, name.text())) {
        file_.segments.back().kind = *kind;
        offset_ += name.size;
        if (kind == LineKind::include) scan_header_name();
      }
    }
    scan_rest_of_line();
  }

  void scan_header_name() {
    skip_space();
    if (!rest().starts_with('"') && !rest().starts_with('<')) return;
    const size_t end = rest().find_first_of(rest().starts_with('"') ? "\"\n" : ">\n", 1);
    if (end == std::string_view::npos || rest()[end] == '\n') return;
    add(make_token(rest(), end + 1, TokenKind::header_name), true);
  }

  void scan_rest_of_line() {
    skip_space();
    for (bool spaced = true; !at_end_of_line(); spaced = skip_space()) add(lex_token(rest()), spaced);
    file_.segments.back().end = static_cast<uint32_t>(file_.tokens.size());
    file_.segments.back().last_line = line();
  }

  /// Skips blanks and comments, but no end of a line. Says whether there were any.
  bool skip_space() {
    const size_t before = offset_;
    while (offset_ < text_.size()) {
      if (is_blank(text_[offset_])) {
        ++offset_;
      } else if (rest().starts_with("//")) {
        skip_line_comment();
      } else if (rest().starts_with("/*")) {
        skip_block_comment();
      } else {
        break;
      }
    }
    return offset_ != before;
  }

  void skip_line_comment() {
    const uint32_t first_line = line();
    const uint32_t start = offset();
    offset_ = std::min(text_.find('\n', offset_), text_.size());
    if (next_splice_ == splices_.size() || splices_[next_splice_] > offset_) return;
    bool hides_code = false;
    for (size_t index = next_splice_; index < splices_.size() && splices_[index] <= offset_; ++index) {
      const size_t first = text_.find_first_not_of(" \t", splices_[index]);
      hides_code |= first < offset_ && !text_.substr(first).starts_with("//");
    }
    file_.continued_comments.push_back({first_line, hides_code, start});
  }

  void skip_block_comment() {
    const size_t end = text_.find("*/", offset_ + 2);
    if (end == std::string_view::npos) {
      file_.error = {.line = line(), .message = "'comment' : End of input in comment"};
      file_.error_offset = offset();
      offset_ = text_.size();
      return;
    }
    line_ += static_cast<uint32_t>(std::count(&text_[offset_], &text_[end], '\n'));
    offset_ = end + 2;
  }

  LexedFile& file_;
  std::string_view text_;
  std::vector<size_t> splices_;
  size_t next_splice_ = 0;
  size_t offset_ = 0;
  uint32_t line_ = 1;
};

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         bytes.substr(0, 2).find('\0') != std::string_view::npos;
}

}  // namespace

Token lex_token(std::string_view text) {
  if (is_letter(text[0])) return lex_identifier(text);
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return make_token(text, number_size(text), TokenKind::number);
  }
  if (text[0] == '\'') return lex_character(text);
  return text[0] == '"' ? lex_string(text) : lex_punctuation(text);
}

std::optional<Token> swizzle_in_number(const Token& token) {
  const size_t dot = token.kind == TokenKind::number ? token.text().find('.') : std::string_view::npos;
  if (dot == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = token.text().substr(dot + 1);
  return suffix.starts_with('x') || suffix.starts_with('r') ? std::optional(lex_token(suffix)) : std::nullopt;
}

LexedFile::LexedFile(std::string_view bytes) {
  if (is_utf16(bytes)) {
    error = {.message = "the file is saved as UTF-16; save it as UTF-8"};
  } else {
    text = with_lf_line_ends(without_bom(bytes));
    line_unlike_clang = first_line_ending_in_backslash_and_blanks(text);
    std::vector<size_t> splices = splice_lines(text, spliced_);
    const std::string_view joined = splices.empty() ? text : spliced_;
    Scanner(*this, joined, std::move(splices)).scan();
  }
}

}  // namespace baker::source
