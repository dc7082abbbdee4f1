// GLSL's built-in variables and constants. Each is declared when a shader first names it.
#pragma once

#include "compiler/glsl/built_ins/functions.hpp"

namespace baker::glsl {

inline constexpr uint32_t max_patch_vertices = 32;

/// `gl_FragColor` is no built-in to SPIR-V, but the output at location 0.
inline constexpr ir::BuiltIn first_color{~0u};

struct BuiltInVariable {
  static constexpr uint8_t unsized = 0xff;

  std::string_view name;
  ir::BuiltIn built_in{};
  std::string_view type;  ///< As in a signature.
  Storage storage = Storage::input;
  Stages stages = 0;
  Since since;
  Extension extension;
  ir::Capability capability = no_capability;
  uint8_t length = 0;  ///< Of an array.
  uint16_t flags = 0;
  /// On the desktop most have none, and take that of the expression that they are in.
  Precision desktop_precision = Precision::none;
  Precision es_precision = Precision::high;
  std::string_view stored_as;  ///< The type that SPIR-V gives it, if that is another.
};

/// Null if this stage and version have none of the token's name.
Symbol* declare_built_in_variable(Context& context, uint32_t token);
/// Finds or declares one that is no member of a block.
Variable* find_built_in_variable(Context& context, std::string_view name);
/// Finds or declares a built-in block: `gl_in` and its like, or for an empty name the stage's `gl_PerVertex`.
Variable* find_built_in_block(Context& context, std::string_view instance);

void note_built_in_use(Context& context, Variable& variable);
void check_member_is_enabled(const Dialect& dialect, const BuiltInVariable& member);
/// Declines a length past the limit of `gl_ClipDistance` and its like.
void check_built_in_length(const BuiltInVariable& array, uint32_t length);
/// Gives `gl_WorkGroupSize` the size that has been declared so far.
void update_work_group_size(Context& context);

/// `gl_MaxDrawBuffers`, `gl_ScopeDevice` and their like. Null if the dialect has none of that name.
Node* built_in_constant(Context& context, std::string_view name);

std::vector<std::string_view> built_in_variable_names(const Dialect& dialect);

}  // namespace baker::glsl
