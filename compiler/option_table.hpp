// The declarations of the compile options. To add an option, give it a field in options.hpp or backend.hpp
// and a row in option_table.cpp. Cache keys cover every field, and the row gives the manifest key, the
// schema, the `baker glslc` flag and what `baker explain` says.
#pragma once

#include "compiler/options.hpp"
#include "support/option.hpp"

namespace baker {

/// Reads and writes an option's place in `CompileOptions`.
struct OptionField {
  OptionKind kind = OptionKind::boolean;
  OptionValue (*get)(const CompileOptions&) = nullptr;
  void (*set)(CompileOptions&, const OptionValue&) = nullptr;
};

enum class OptionScope : uint8_t {
  all,
  not_glsl,         ///< A manifest's value is ignored for GLSL, so one manifest can mix languages.
  builtin_glslang,  ///< `baker glslc` refuses the flag for an external compiler.
  dxc_and_slangc,   ///< As `not_glsl`, and it is an error for HLSL that another compiler is to compile.
};

struct Option {
  std::string_view key;  ///< In a manifest. Empty for an option that is only a flag.
  /// Of `baker glslc`. A boolean's flag sets the opposite of the field's default; any other takes a value, as
  /// `--flag=VALUE` or `--flag VALUE`. Empty where glslc has a syntax of its own for the option.
  std::string_view flag;
  std::string_view flag_alias;
  std::string_view help;
  OptionField field;
  OptionScope scope = OptionScope::all;
  std::span<const std::string_view> choices;  ///< An enumeration's names, or a boolean's other values.
  std::string_view noun;  ///< What a message calls one of the choices. The default is `key`.
  TextFormat format;
  std::string_view value_name = "VALUE";  ///< In `--help`.
  bool comma_separated = false;           ///< Whether one flag may hold several items of a list.
  std::string_view example;               ///< JSON, for the schema. Booleans and choices need none.
};

/// An option's position here is its id. The table refers to no other code of the compiler, so baker-glslc can
/// link it alone.
std::span<const Option> option_table();

/// Whether the option has another value than its field's default.
inline bool is_set(const Option& option, const CompileOptions& options) {
  return option.field.get(options) != option.field.get({});
}

/// Whether an option is set that no external compiler can be given.
bool needs_builtin_glslang(const CompileOptions& options);

/// Why the options cannot go together, or nothing.
std::string conflict_in(const CompileOptions& options);

/// The value as a manifest or a flag spells it: one text for each item of a list, and none if it is empty.
std::vector<std::string> spell_value(const Option& option, const CompileOptions& options);

/// The setting that a manifest's `key: value` would give. The key must be in the table.
OptionSetting make_setting(std::string_view key, OptionValue value);

/// Full debug information implies `debug` and turns optimization off, since optimized code has no scopes or
/// variables left to describe. Outside SPIR-V for Vulkan, those two are all that it means. Call this once all
/// options are set.
void resolve_full_debug(CompileOptions& options);

/// Applies a manifest's settings in their order, but for those that do not apply to `options.language`, and
/// then calls `resolve_full_debug`.
void apply_settings(std::span<const OptionSetting> settings, CompileOptions& options);

/// The options that a manifest may set, for `config::LoadSettings`.
std::span<const OptionSpec> manifest_options();

}  // namespace baker
