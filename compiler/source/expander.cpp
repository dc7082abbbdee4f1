#include "compiler/source/expander.hpp"

#include <algorithm>

namespace baker::source {

void Expander::expand_code(Tokens code, std::vector<Token>& out) {
  context_.spend(code.size());
  expand({code, Origin::code}, out);
}

std::vector<Token> Expander::expand_operand(Tokens operand) {
  context_.spend(operand.size());
  std::vector<Token> out;
  out.reserve(operand.size());
  expand({operand, Origin::operand}, out);
  return out;
}

void Expander::expand(Input input, std::vector<Token>& out) {
  while (peek(input)) {
    if (input.origin == Origin::code && frames_.empty()) {
      spacing_of_next_.reset();
      input.rest = copy_plain_code(input.rest, out);
      if (input.rest.empty()) break;
    }
    Token token = take(input);
    if (token.is_identifier() && !token.painted) {
      if (input.origin == Origin::operand && token.is("defined")) {
        // GLSL forbids it in a macro's body, but not in an argument.
        if (!frames_.empty() && !token.line_fixed && !context_.is_hlsl)
          context_.stop("defined", "cannot use in preprocessor expression when expanded from macros",
                        {token.text()});
        token = resolve_defined(input);
      } else if (macros_.may_define(token)) {
        replace_built_in(token);
        if (token.is_identifier() && begin_macro(token, input)) continue;
      }
    }
    if (input.origin == Origin::code) {
      if (token.kind == TokenKind::stray) refuse(token);
      token.file = context_.file;
      token.line = context_.line;
    }
    out.push_back(token);
  }
}

// Most tokens need nothing but their place. Returns what is left from the first that needs more.
Tokens Expander::copy_plain_code(Tokens code, std::vector<Token>& out) {
  const auto end = std::ranges::find_if(
      code, [&](const Token& token) { return macros_.may_define(token) || token.kind == TokenKind::stray; });
  const auto first = out.insert(out.end(), code.begin(), end);
  for (Token& token : std::span(first, out.end())) {
    token.file = context_.file;
    token.line += context_.line_offset;
  }
  return {end, code.end()};
}

// A macro stays busy until something reads past its last token.
const Token* Expander::peek(const Input& input) {
  for (; frames_.size() > input.outer_frames; frames_.pop_back()) {
    if (!frames_.back().rest.empty()) return frames_.back().rest.data();
    frames_.back().macro->busy = false;
  }
  return input.rest.empty() ? nullptr : input.rest.data();
}

// Only after a `peek` that found a token.
Token Expander::take(Input& input) {
  const bool from_macro = frames_.size() > input.outer_frames;
  Tokens& rest = from_macro ? frames_.back().rest : input.rest;
  Token token = rest.front();
  rest = rest.subspan(1);
  if (!from_macro && input.origin != Origin::argument) context_.move_to(token.line);
  if (spacing_of_next_) token.spaced = *std::exchange(spacing_of_next_, std::nullopt);
  return token;
}

bool Expander::begin_macro(Token& name, Input& input) {
  Macro* macro = macros_.find(name);
  if (!macro) return false;
  if (macro->busy) {
    name.painted = true;
    return false;
  }
  Frame frame{.macro = macro};
  if (macro->function_like) {
    const Token* next = peek(input);
    if (!next || !next->is('(')) return false;
    Token closer;
    std::vector<Argument> arguments = collect_arguments(name, *macro, input, closer);
    frame.rest = frame.storage = substitute(*macro, body_of(*macro, name, closer), std::move(arguments));
  } else if (macro->has_operators) {
    frame.rest = frame.storage = substitute(*macro, body_of(*macro, name, name), {});
  } else {
    context_.spend(macro->body.size() + 1);
    frame.rest = body_of(*macro, name, name);
  }
  macro->busy = true;
  // After an empty replacement, the next token keeps a space of its own.
  if (context_.is_dxc && (name.spaced || !frame.rest.empty())) spacing_of_next_ = bool{name.spaced};
  frames_.push_back(std::move(frame));
  return true;
}

/// `last` is the call's last token.
Tokens Expander::body_of(const Macro& macro, const Token& name, const Token& last) {
  Provenance* provenance = context_.provenance;
  return provenance ? provenance->expand(macro.name, macro.body, provenance->join(name.text(), last.text()))
                    : macro.body;
}

void Expander::replace_built_in(Token& name) {
  const bool spaced = name.spaced;
  if (name.is("__LINE__")) {
    if (context_.is_dxc && depth_ != 0 && context_.line != outer_call_line_)
      context_.stop(name.text(), "in the argument of a call that spans lines");
    name = context_.number(name.line_fixed ? name.line : context_.line, name);
  } else if (context_.is_dxc) {
    if (name.is("__COUNTER__")) name = context_.number(counter_++, name);
  } else if (name.is("__FILE__")) {
    name = context_.number(context_.source_number, name);
  } else if (name.is("__VERSION__")) {
    name = context_.number(context_.version, name);
  }
  if (context_.is_dxc) name.spaced = spaced;
}

Token Expander::resolve_defined(Input& input) {
  const auto next = [&] { return peek(input) ? take(input) : Token{}; };
  Token name = next();
  const bool parenthesized = name.is('(');
  if (parenthesized) name = next();
  if (!name.is_identifier()) context_.stop("defined", "must be followed by macro name", {name.text()});
  if (parenthesized && !next().is(')')) context_.stop("defined", "expected ')'", {name.text()});
  return lex_token(macros_.is_defined(name) ? "1" : "0");
}

std::vector<Expander::Argument> Expander::collect_arguments(const Token& name, const Macro& macro,
                                                            Input& input, Token& closer) {
  const uint32_t first_line = context_.line;
  if (depth_ == 0 && frames_.empty()) outer_call_line_ = first_line;
  const auto stop = [&](std::string_view reason) {
    context_.line = first_line;
    context_.stop("macro expansion", fmt::format("{} {}", reason, name.text()), {name.text(), macro.name});
  };
  std::vector<Argument> arguments(1);
  take(input);
  std::string closers;  // The brackets that are open. For fxc, braces protect a comma as parentheses do.
  while (true) {
    if (!peek(input)) stop("a directive or the end of input comes before the ')' of macro");
    Token token = take(input);
    if (closers.empty() && token.is(')')) {
      closer = token;
      break;
    }
    if (closers.empty() && token.is(',') &&
        !(macro.is_variadic && arguments.size() == macro.parameter_count())) {
      arguments.emplace_back();
      continue;
    }
    if (token.is('(')) {
      closers += ')';
    } else if (token.is('{') && context_.follows_fxc()) {
      closers += '}';
    } else if (!closers.empty() && token.is(closers.back())) {
      closers.pop_back();
    }
    if (!token.line_fixed) token.line = context_.line;
    token.line_fixed = true;
    arguments.back().raw.push_back(token);
  }
  // To dxc, `F()` passes one empty argument if F has a named parameter.
  if (arguments.size() == 1 && arguments[0].raw.empty() && !(context_.is_dxc && !macro.parameters.empty()))
    arguments.clear();
  if (macro.is_variadic && arguments.size() + 1 == macro.parameter_count())
    arguments.push_back({.is_left_out = true});
  if (arguments.size() < macro.parameter_count()) stop("Too few args in Macro");
  if (arguments.size() > macro.parameter_count()) stop("Too many args in macro");
  return arguments;
}

Tokens Expander::expanded(Argument& argument) {
  if (!argument.expanded) {
    if (++depth_ > max_nesting) {
      context_.stop("macro expansion", fmt::format("calls nest deeper than the limit of {}", max_nesting));
    }
    context_.spend(argument.raw.size());
    expand({argument.raw, Origin::argument, frames_.size()}, argument.expanded.emplace());
    spacing_of_next_.reset();
    --depth_;
  }
  return *argument.expanded;
}

std::vector<Token> Expander::substitute(const Macro& macro, Tokens body, std::vector<Argument> arguments) {
  std::vector<Token> out;
  size_t operand_start = 0;        // Where the left side of a `##` began, to tell whether it is empty.
  const Token* pasting = nullptr;  // The `##` before this operand.
  bool is_space_owed = false;      // An empty argument leaves the space before it to the next token.
  for (size_t index = 0; index < body.size(); ++index) {
    const bool is_last = index + 1 == body.size();
    if (body[index].is("##")) {
      if (index == 0 || is_last) context_.stop("##", "unexpected location", {body[index].text()});
      pasting = &body[index];
      continue;
    }
    Token single = body[index];
    const bool spaced = single.spaced;
    Tokens operand(&single, 1);
    if (single.is('#')) {
      const auto parameter = is_last ? std::nullopt : macro.parameter_index(body[++index]);
      if (!parameter) context_.stop("#", "'#' is not followed by a macro parameter.", {single.text()});
      Argument& argument = arguments[*parameter];
      single = context_.is_dxc ? quote_as_in_c(argument.raw, single) : stringify(expanded(argument), single);
    } else if (const auto parameter = macro.parameter_index(single)) {
      const bool beside_paste = pasting || (!is_last && body[index + 1].is("##"));
      // As fxc did, glslang expands the operands of `##` in HLSL.
      operand = beside_paste && !context_.follows_fxc() ? Tokens(arguments[*parameter].raw)
                                                        : expanded(arguments[*parameter]);
      // `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
      if (pasting && single.is("__VA_ARGS__") && out.size() > operand_start && out.back().is(',')) {
        if (arguments[*parameter].is_left_out) out.pop_back();
        pasting = nullptr;
      }
    }
    context_.spend(operand.size() + 1);
    const size_t start = out.size();
    const bool takes_spacing = context_.is_dxc && !pasting;
    if (const Token* sign = std::exchange(pasting, nullptr); sign == nullptr) {
      operand_start = out.size();
    } else if (out.size() > operand_start && !operand.empty()) {
      out.back() = paste(out.back(), operand.front(), *sign);
      operand = operand.subspan(1);
    }
    out.insert(out.end(), operand.begin(), operand.end());
    if (takes_spacing) is_space_owed |= spaced;
    if (context_.is_dxc && out.size() > start && (takes_spacing || start == operand_start))
      out[start].spaced = std::exchange(is_space_owed, false);
  }
  return out;
}

Token Expander::stringify(Tokens tokens, const Token& sign) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (token.spaced && &token != tokens.data()) text += ' ';
    // Unlike C, glslang drops a string's quotes.
    text += token.kind == TokenKind::string ? token.text().substr(1, token.size - 2) : token.text();
    if (text.size() > max_token_size) break;
  }
  return make_token(text + '"', sign);
}

Token Expander::quote_as_in_c(Tokens tokens, const Token& sign) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (token.kind == TokenKind::stray) refuse(token);
    if (token.spaced && &token != tokens.data()) text += ' ';
    for (const char letter : token.text()) text.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
    if (text.size() > max_token_size) break;
  }
  return make_token(text + '"', sign);
}

Token Expander::paste(const Token& left, const Token& right, const Token& sign) {
  Token token = make_token(std::string(left.text()).append(right.text()), sign);
  token.spaced = left.spaced;
  return token;
}

Token Expander::make_token(std::string text, const Token& sign) {
  if (text.size() > max_token_size) context_.stop(sign.text(), "combined tokens are too long", {sign.text()});
  context_.spend(text.size() / 16);
  const std::string_view kept = context_.keep(std::move(text), sign.text());
  const Token token = lex_token(kept);
  if (token.size != kept.size())
    context_.stop(sign.text(), fmt::format("combined token is invalid: {}", kept), {sign.text()});
  return token;
}

void Expander::refuse(const Token& stray) {
  const auto first = static_cast<uint8_t>(*stray.start);
  const Culprit culprit{stray.text()};
  if (first == '#') context_.stop("#", "preprocessor directive cannot be preceded by another token", culprit);
  if (first == '"') context_.stop("string", "End of line in string", culprit);
  if (first >= 0x80) {
    context_.stop(fmt::format("\\x{:02X}", first),
                  "a character that is not ASCII, such as a no-break space, outside a comment", culprit);
  }
  context_.stop(first < ' ' ? fmt::format("\\x{:02X}", first) : std::string(stray.text()), "unexpected token",
                culprit);
}

}  // namespace baker::source
