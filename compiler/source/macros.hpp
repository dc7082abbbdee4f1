// The macros of one run, and a record of what the source asked about those that the request gave.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "compiler/source/context.hpp"
#include "compiler/source/name_table.hpp"
#include "compiler/source/request.hpp"

namespace baker::source {

struct Macro {
  std::string_view name;  ///< As its definition has it.
  Tokens parameters;      ///< The named ones, with the commas between them.
  Tokens body;
  bool defined = false;
  bool function_like = false;
  bool is_variadic = false;  ///< `__VA_ARGS__` is then its last parameter.
  bool is_predefined = false;
  bool has_operators = false;  ///< `#` or `##`
  bool busy = false;           ///< Being expanded.
  /// Its index in the request, until the source replaces it. The body is lexed when it is first needed.
  std::optional<uint32_t> request_index;

  size_t parameter_count() const { return (parameters.size() + 1) / 2 + (is_variadic ? 1 : 0); }
  std::optional<size_t> parameter_index(const Token& token) const;
};

/// A run's result depends on the request's macros only through the answers to its questions.
struct Question {
  uint32_t define = 0;
  bool needs_value = false;  ///< Otherwise only whether it is defined.
};

class MacroTable {
 public:
  /// Gives the value of one of the front end's own macros, or nothing.
  using Predefined = std::function<std::string(std::string_view name)>;

  MacroTable(Context& context, Predefined predefined)
      : context_(context), predefined_(std::move(predefined)) {}

  void add_requested(std::span<const MacroDefinition> definitions);
  /// These two take the tokens after the directive's name.
  void define(Tokens line);
  void undefine(Tokens line);
  /// GL_EXT_spirv_intrinsics lets a shader define `GL_` and `__` names.
  void allow_reserved_names(bool allowed) { reserved_names_allowed_ = allowed; }

  bool is_defined(const Token& name);
  /// Sets `MacroUse::tested`.
  void note_test(const Token& name);

  /// A quick test that nearly all identifiers fail.
  bool may_define(const Token& name) { return name.reserved || table_.find(name); }
  /// The macro to expand `name` with, or null.
  Macro* find(const Token& name);

  const std::vector<Question>& questions() const { return questions_; }
  std::vector<MacroUse> uses() const;
  /// Of those that are defined now, and of all that the request lists, for a message to suggest.
  std::vector<std::string_view> names() const;

 private:
  void ask_for_value(uint32_t index);
  Macro* entry(const Token& name);
  Macro& entry_or_new(const Token& name);
  const Token& checked_name(Tokens line, std::string_view directive);
  Tokens lex_definition(std::string_view name, std::string_view value);
  void parse(Tokens line, Macro& macro);
  void parse_parameters(Tokens list, Macro& macro);

  Context& context_;
  Predefined predefined_;
  std::span<const MacroDefinition> requested_;
  std::vector<MacroUse> uses_;      ///< One for each of `requested_`.
  std::vector<uint8_t> consulted_;  ///< The same.
  std::vector<Question> questions_;
  NameTable<Macro*> table_;
  std::deque<Macro> macros_;
  bool reserved_names_allowed_ = false;
};

}  // namespace baker::source
