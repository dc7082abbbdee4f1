#include "compiler/source/output.hpp"

#include <algorithm>
#include <cstring>

#include "support/serialize.hpp"

namespace baker::source {
namespace {

/// More blank lines than this become a `#line` directive.
constexpr uint32_t max_blank_lines = 8;
/// At the top, where a `#version` may come, and no `#line` can go before it.
constexpr uint32_t max_leading_lines = 1 << 16;

/// A space goes wherever two tokens could fuse, and in some more places for the reader of `-E`.
bool needs_space(const Token& left, const Token& right) {
  if (left.is('(') || left.is('[')) return false;
  if (right.is(')') || right.is(']') || right.is(',') || right.is(';')) return false;
  const bool after_operand = left.is_identifier() || left.is(')') || left.is(']');
  if (after_operand && (right.is('(') || right.is('[') || right.is('.'))) return false;
  return !(left.is('.') && right.is_identifier());
}

class Renderer {
 public:
  explicit Renderer(const Context& context) : context_(context) {}

  void write(const Token& token) {
    const bool is_directive = token.kind == TokenKind::directive;
    if (is_directive) end_line();
    // A directive that stands on no line of the source, or must come before any `#line`, is not placed.
    if (token.line != 0 || !is_directive) move_to(token);
    if (previous_ && needs_space(*previous_, token)) text += ' ';
    text += token.text();
    previous_ = &token;
    if (is_directive) end_line();
  }

  void end_line() {
    if (!std::exchange(previous_, nullptr)) return;
    text += '\n';
    ++line_;
  }

  std::string text;

 private:
  void move_to(const Token& token) {
    if (token.file == file_ && token.line == line_) return;
    end_line();
    const bool is_near = token.line - line_ <= (text.empty() ? max_leading_lines : max_blank_lines);
    if (token.file == file_ && token.line >= line_ && is_near) {
      text.append(token.line - line_, '\n');
    } else {
      text +=
          fmt::format("#line {}", static_cast<int32_t>(token.line - !context_.line_directive_sets_next()));
      if (token.file != file_) text += fmt::format(" \"{}\"", quotable_name(context_.names[token.file]));
      text += '\n';
    }
    file_ = token.file;
    line_ = token.line;
  }

  const Context& context_;
  const Token* previous_ = nullptr;  ///< On the current line.
  uint16_t file_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

Hash hash_spellings(Tokens tokens) {
  size_t size = tokens.size();
  for (const Token& token : tokens) size += token.size;
  std::string bytes(size, '\n');  // No token holds a line break.
  char* next = bytes.data();
  for (const Token& token : tokens) {
    if (token.size == 1) {
      *next = *token.start;
    } else {
      std::memcpy(next, token.start, token.size);
    }
    next += token.size + 1;
  }
  return hash_bytes(bytes);
}

Hash hash_places(Tokens tokens, const Context& context) {
  std::vector<uint32_t> changes;
  const Token* previous = nullptr;
  for (const Token& token : tokens) {
    if (previous && token.line == previous->line && token.file == previous->file) continue;
    changes.insert(changes.end(), {static_cast<uint32_t>(&token - tokens.data()), token.file, token.line});
    previous = &token;
  }
  return hash_bytes(serialize(context.names, changes));
}

std::string render(Tokens tokens, const Context& context) {
  Renderer renderer(context);
  renderer.text.reserve(tokens.size() * 6);
  for (const Token& token : tokens) renderer.write(token);
  renderer.end_line();
  return std::move(renderer.text);
}

std::string quotable_name(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '?');
  std::ranges::replace(name, '\\', '/');
  return name;
}

}  // namespace baker::source
