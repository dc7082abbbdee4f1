// The parts of a `Translation` that only dxc's preprocessor has. Ours either does what that would do, or
// stops, and dxc then preprocesses the source itself.
#include <algorithm>

#include "compiler/source/c_expression.hpp"
#include "compiler/source/translation.hpp"

namespace baker::source {
namespace {

/// They count as defined, and our code gives them their meaning.
constexpr std::string_view own_built_ins[] = {"__LINE__", "__COUNTER__", "__has_include"};
/// They depend on a path or the time, or take an argument.
constexpr std::string_view other_built_ins[] = {"__FILE__", "__BASE_FILE__", "__INCLUDE_LEVEL__", "__DATE__",
                                                "__TIME__", "__TIMESTAMP__", "__is_identifier"};

/// The name in `__has_include("name")` or `__has_include(<name>)`, and the number of tokens in all of that.
std::optional<std::pair<std::string, size_t>> tested_header(Tokens tokens) {
  if (tokens.size() < 4 || !tokens[0].is("__has_include") || !tokens[1].is('(')) return std::nullopt;
  const auto close = std::ranges::find_if(tokens, [](const Token& token) { return token.is(')'); });
  if (close == tokens.end() || close == tokens.begin() + 2) return std::nullopt;
  const Tokens name(tokens.begin() + 2, close);
  const bool is_quoted = name.size() == 1 && name[0].kind == TokenKind::string;
  if (!is_quoted && !(name.front().is('<') && name.back().is('>'))) return std::nullopt;
  std::string header;
  for (const Token& token : name) header.append(token.spaced && !header.empty() ? " " : "") += token.text();
  return std::pair(header, name.size() + 3);
}

}  // namespace

std::string Translation::value_in_dxc(std::string_view name, PredefinedMacros& predefined) {
  if (std::ranges::count(own_built_ins, name) != 0) return std::string(name);
  if (std::ranges::count(other_built_ins, name) != 0 || name.starts_with("__has_"))
    context.stop(name, "only dxc knows its value");
  const Result<std::string> value =
      predefined.value_in_dxc(name, *files_.external_compiler(Compiler::dxc), options_);
  if (!value) context.stop(name, value.error().message);
  return *value;
}

bool Translation::holds_in_dxc(Tokens operand) {
  const auto with_headers_tested = [&](Tokens rest, bool is_expanded) {
    std::vector<Token> tested;
    while (!rest.empty()) {
      const auto test = tested_header(rest);
      const SourceFile* file = test ? search(test->first, candidates_for(test->first)) : nullptr;
      if (test && is_expanded) inclusions.push_back({open_files_.back(), nullptr, test->first, file});
      tested.push_back(test ? context.number(file != nullptr ? 1 : 0, rest[0]) : rest[0]);
      rest = rest.subspan(test ? test->second : 1);
    }
    return tested;
  };
  // A name that is written out must not be expanded, and a macro may give further tests.
  const std::vector<Token> expanded = expander_.expand_operand(with_headers_tested(operand, false));
  return holds_in_c(with_headers_tested(expanded, true), context);
}

void Translation::pragma_in_dxc(Tokens operand) {
  if (operand.empty() || operand[0].is("region") || operand[0].is("endregion") || operand[0].is("mark"))
    return;
  if (operand[0].is("once")) context.stop("#pragma", "unexpected tokens following directive");
  if (operand[0].is("dxc")) {
    for (const Token& token : operand) context.warning_controls += token.text();
  }
  // dxc expands macros in these two, and ignores the pragmas that it does not know.
  if (!operand[0].is("pack_matrix") && !operand[0].is("message")) return pass_on("#pragma", operand);
  std::vector<Token> expanded = expander_.expand_operand(operand.subspan(1));
  expanded.insert(expanded.begin(), operand[0]);
  pass_on("#pragma", expanded);
}

/// Stops at what dxc would read in our output as something else than in the source.
void Translation::check_tokens_for_dxc() {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const std::optional<Token> swizzle = swizzle_in_number(token);
    // A `_Pragma` is left in the output, where its text can no longer name a macro or end an include.
    const bool is_unsafe_pragma =
        token.is("_Pragma") &&
        (at + 2 >= tokens.size() || !tokens[at + 2].text().starts_with("\"dxc diagnostic "));
    if (!is_unsafe_pragma && !(swizzle && macros.may_define(*swizzle))) continue;
    context.file = token.file;
    context.line = token.line;
    context.stop(token.text(), "dxc may expand a macro in it");
  }
}

}  // namespace baker::source
