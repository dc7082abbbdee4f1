// Macro expansion, as in C. glslang lets no call span a directive, so each stretch of code between two
// directives is expanded by itself. dxc does let one, and is left to preprocess such a source.
#pragma once

#include "compiler/source/macros.hpp"

namespace baker::source {

class Expander {
 public:
  Expander(Context& context, MacroTable& macros) : context_(context), macros_(macros) {}

  /// Appends to `out`. A token from a macro is placed where the call ends, as glslang places it.
  void expand_code(Tokens code, std::vector<Token>& out);
  /// The operand of `#if`, `#line` or `#include`, with `defined` resolved.
  std::vector<Token> expand_operand(Tokens operand);

 private:
  enum class Origin : uint8_t { code, operand, argument };

  /// The rest of a replacement, which is read before whatever follows the call.
  struct Frame {
    Tokens rest;
    Macro* macro = nullptr;
    std::vector<Token> storage;
  };

  struct Input {
    Tokens rest;
    Origin origin = Origin::code;
    size_t outer_frames = 0;  ///< Those of the calls around an argument, which it cannot read.
  };

  struct Argument {
    std::vector<Token> raw;
    std::optional<std::vector<Token>> expanded;
    bool is_left_out = false;  ///< A call has no variable arguments, not even an empty one.
  };

  void expand(Input input, std::vector<Token>& out);
  Tokens copy_plain_code(Tokens code, std::vector<Token>& out);
  const Token* peek(const Input& input);
  Token take(Input& input);
  bool begin_macro(Token& name, Input& input);
  void replace_built_in(Token& name);
  Token resolve_defined(Input& input);
  Tokens body_of(const Macro& macro, const Token& name, const Token& last);
  /// Sets `closer` to the call's `)`.
  std::vector<Argument> collect_arguments(const Token& name, const Macro& macro, Input& input, Token& closer);
  Tokens expanded(Argument& argument);
  Token quote_as_in_c(Tokens tokens, const Token& sign);
  std::vector<Token> substitute(const Macro& macro, Tokens body, std::vector<Argument> arguments);
  Token stringify(Tokens tokens, const Token& sign);
  Token paste(const Token& left, const Token& right, const Token& sign);
  Token make_token(std::string text, const Token& sign);
  [[noreturn]] void refuse(const Token& stray);

  Context& context_;
  MacroTable& macros_;
  std::vector<Frame> frames_;
  uint32_t depth_ = 0;
  uint32_t counter_ = 0;          ///< The next value of dxc's `__COUNTER__`.
  uint32_t outer_call_line_ = 0;  ///< Where the outermost call starts.
  /// For dxc's `#`: whether white space came before the name that the next token takes the place of.
  std::optional<bool> spacing_of_next_;
};

}  // namespace baker::source
