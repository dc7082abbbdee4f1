#include "compiler/source/macros.hpp"

#include <algorithm>

namespace baker::source {
namespace {

bool same_text(const Token& a, const Token& b) { return a.is(b.text()); }

bool same_definition(const Macro& a, const Macro& b) {
  const auto same_spacing = [&](const Token& x, const Token& y) {
    return &x == a.body.data() || x.spaced == y.spaced;
  };
  return a.function_like == b.function_like && a.is_variadic == b.is_variadic &&
         std::ranges::equal(a.parameters, b.parameters, same_text) &&
         std::ranges::equal(a.body, b.body, same_text) && std::ranges::equal(a.body, b.body, same_spacing);
}

bool has_double_underscore(const Token& name) { return name.text().find("__") != std::string_view::npos; }

}  // namespace

std::optional<size_t> Macro::parameter_index(const Token& token) const {
  for (size_t index = 0; index < parameters.size() && token.is_identifier(); index += 2) {
    if (parameters[index].hash == token.hash && same_text(parameters[index], token)) return index / 2;
  }
  return is_variadic && token.is("__VA_ARGS__") ? std::optional(parameter_count() - 1) : std::nullopt;
}

void MacroTable::add_requested(std::span<const MacroDefinition> definitions) {
  requested_ = definitions;
  uses_.resize(definitions.size());
  consulted_.resize(definitions.size());
  for (auto index = static_cast<uint32_t>(definitions.size()); index-- > 0;) {
    const auto& [spelling, value] = definitions[index];
    const Token name = spelling.empty() ? Token{} : lex_token(spelling);
    if (!name.is_identifier() || (name.size < spelling.size() && spelling[name.size] != '(')) {
      context_.stop(spelling, "not a macro name");
    }
    if (table_.find(name)) continue;
    if (name.reserved || has_double_underscore(name)) {
      // It may be refused or warned of, whether the source uses it or not.
      ask_for_value(index);
      if (value) define(lex_definition(spelling, *value));
    } else {
      entry_or_new(name) = {.defined = value.has_value(), .request_index = index};
    }
  }
}

void MacroTable::define(Tokens line) {
  const Token& name = checked_name(line, "#define");
  if (line.size() > 1 && !line[1].spaced && !line[1].is('(')) {
    if (context_.is_dxc) context_.stop("#define", "missing space after macro name");
    context_.warn("#define", "missing space after macro name", {line[1].text()});
    return;  // glslang leaves it undefined too.
  }
  Macro macro;
  parse(line, macro);
  if (const Macro* earlier = find(name)) {
    if (same_definition(*earlier, macro)) return;
    const Culprit culprit{name.text(), earlier->name};
    if (!context_.is_dxc)
      context_.stop("#define", fmt::format("Macro redefined; different substitutions: {}", name.text()),
                    culprit);
    context_.warn_as_dxc("macro-redefined", fmt::format("'{}' macro redefined", name.text()), culprit);
  }
  entry_or_new(name) = macro;
}

void MacroTable::undefine(Tokens line) {
  const Token& name = checked_name(line, "#undef");
  if (line.size() > 1)
    context_.stop("#undef", "can only be followed by a single macro name",
                  {context_.text_of(line.subspan(1))});
  entry_or_new(name) = {};
}

bool MacroTable::is_defined(const Token& name) {
  const Macro* macro = entry(name);
  if (macro && macro->request_index && !std::exchange(consulted_[*macro->request_index], true)) {
    questions_.push_back({*macro->request_index, false});
  }
  return macro && macro->defined;
}

void MacroTable::note_test(const Token& name) {
  const Macro* macro = entry(name);
  if (!macro || !macro->request_index) return;
  MacroUse& use = uses_[*macro->request_index];
  if (std::exchange(use.tested, true)) return;
  use.test_file = context_.names[context_.file];
  use.test_line = context_.line;
  if (context_.provenance)
    context_.provenance->blame(
        {.file = use.test_file, .line = use.test_line, .subject = std::string(name.text())}, {name.text()});
}

std::vector<std::string_view> MacroTable::names() const {
  std::vector<std::string_view> names;
  for (const MacroDefinition& each : requested_) names.push_back(each.name);
  for (const Macro& each : macros_) {
    if (each.defined && !each.name.empty()) names.push_back(each.name);
  }
  return names;
}

std::vector<MacroUse> MacroTable::uses() const {
  std::vector<MacroUse> consulted;
  for (uint32_t index = 0; index < uses_.size(); ++index) {
    if (consulted_[index]) consulted.emplace_back(uses_[index]).define = index;
  }
  return consulted;
}

void MacroTable::ask_for_value(uint32_t index) {
  questions_.push_back({index, true});
  uses_[index].value_read = true;
  consulted_[index] = true;
}

Macro* MacroTable::find(const Token& name) {
  Macro* macro = entry(name);
  if (macro && macro->request_index && !uses_[*macro->request_index].value_read) {
    ask_for_value(*macro->request_index);
    const auto& [spelling, value] = requested_[*macro->request_index];
    if (value) parse(lex_definition(spelling, *value), *macro);
  }
  return macro && macro->defined ? macro : nullptr;
}

Macro* MacroTable::entry(const Token& name) {
  if (Macro** known = table_.find(name)) return *known;
  // All of dxc's own macros start with two underscores. Those of glslang's that do are the expander's.
  if (!name.reserved || name.text().starts_with("__") != context_.is_dxc) return nullptr;
  Macro& macro = entry_or_new(name);
  const std::string value = predefined_(name.text());
  macro.is_predefined = !value.empty();
  if (macro.is_predefined) parse(lex_definition(name.text(), value), macro);
  return &macro;
}

Macro& MacroTable::entry_or_new(const Token& name) {
  Macro*& macro = table_[name];
  if (!macro) macro = &macros_.emplace_back();
  return *macro;
}

const Token& MacroTable::checked_name(Tokens line, std::string_view directive) {
  if (line.empty() || !line[0].is_identifier())
    context_.stop(directive, "must be followed by macro name", {line.empty() ? "" : line[0].text()});
  const Token& name = line[0];
  const auto about_name = [&](std::string_view reason) { return fmt::format("{}: {}", reason, name.text()); };
  if (name.is("defined"))
    context_.stop(directive, about_name("\"defined\" can't be (un)defined"), {name.text()});
  // dxc reads our output with its own macros in force.
  if (const Macro* known = context_.is_dxc ? entry(name) : nullptr; known && known->is_predefined)
    context_.stop(directive, about_name("it changes one of dxc's own macros"));
  if (reserved_names_allowed_) return name;
  if (name.text().starts_with("GL_")) {
    context_.stop(directive, about_name("names beginning with \"GL_\" can't be (un)defined"), {name.text()});
  }
  if (has_double_underscore(name)) {
    context_.warn(directive, about_name("names containing consecutive underscores are reserved"),
                  {name.text()});
  }
  return name;
}

Tokens MacroTable::lex_definition(std::string_view name, std::string_view value) {
  const LexedFile& lexed = context_.keep_lexed(fmt::format("#define {} {}", name, value));
  if (lexed.error || lexed.segments.size() != 1) {
    context_.stop(name, "a macro's value must be one line, with its comments closed");
  }
  return lexed.tokens;
}

void MacroTable::parse(Tokens line, Macro& macro) {
  macro.name = line[0].text();
  macro.defined = true;
  macro.body = line.subspan(1);
  macro.function_like = line.size() > 1 && line[1].is('(') && !line[1].spaced;
  if (macro.function_like) {
    const auto close = std::ranges::find_if(line, [](const Token& token) { return token.is(')'); });
    if (close == line.end()) context_.stop("#define", "missing parenthesis", {line[1].text()});
    macro.body = Tokens(close + 1, line.end());
    parse_parameters(Tokens(line.begin() + 2, close), macro);
  }
  context_.spend(line.size());
  macro.has_operators =
      std::ranges::any_of(macro.body, [](const Token& token) { return token.is('#') || token.is("##"); });
}

void MacroTable::parse_parameters(Tokens list, Macro& macro) {
  const auto is_dot = [](const Token& token) { return token.is('.'); };
  macro.is_variadic = context_.is_dxc && list.size() >= 3 && std::ranges::all_of(list.last(3), is_dot) &&
                      (list.size() == 3 || list[list.size() - 4].is(','));
  macro.parameters = macro.is_variadic ? list.first(list.size() - std::min<size_t>(list.size(), 4)) : list;
  for (size_t index = 0; index < macro.parameters.size(); ++index) {
    const Token& token = macro.parameters[index];
    const bool fits =
        index % 2 ? token.is(',') && index + 1 < macro.parameters.size() : token.is_identifier();
    if (!fits) context_.stop("#define", "bad argument", {token.text()});
    if (index % 2 == 0 && macro.parameter_index(token) != index / 2) {
      context_.stop("#define", "duplicate macro parameter", {token.text()});
    }
  }
  for (const Token& token : context_.is_dxc ? macro.body : Tokens()) {
    if (const std::optional<Token> swizzle = swizzle_in_number(token);
        swizzle && macro.parameter_index(*swizzle))
      context_.stop(token.text(), "a macro parameter is the swizzle of a number");
  }
}

}  // namespace baker::source
