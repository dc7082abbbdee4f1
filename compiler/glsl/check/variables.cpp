#include <fmt/core.h>

#include "compiler/glsl/built_ins/variables.hpp"
#include "compiler/glsl/check/declarations.hpp"

namespace baker::glsl {
namespace {

using Mode = ir::ExecutionMode;

constexpr const char* wrong_qualifier = "a qualifier that does not fit its declaration";

void check_storage(const Context& context, const Qualifiers& qualifiers, const Type& type, uint32_t token) {
  const Dialect& dialect = context.dialect;
  const Storage storage = qualifiers.storage;
  const bool is_private = storage == Storage::temporary || storage == Storage::global;
  if (type.contains(holds::ray_state) && !type.structure)
    return require(is_private && !type.element, "this ray query or hit object");
  require(!type.contains(holds::ray_state) && (storage == Storage::uniform || !type.contains(holds::opaque)),
          "an opaque type that is not a uniform");
  require(is_private || storage == Storage::constant || !type.contains(holds::cooperative),
          "a cooperative matrix in this storage");
  require(type.parameters.empty() || (is_private && !type.element), "this tensor layout or view");
  require(storage != Storage::buffer && storage != Storage::inout, wrong_qualifier);
  require(storage != Storage::constant || !type.contains(holds::any(Basic::reference)),
          "a constant buffer reference");
  if (storage != Storage::uniform) return dialect.require_arithmetic(type);
  if (dialect.is_vulkan && !type.contains(holds::opaque))
    reject(token, context.text_at(token),
           "non-opaque uniforms outside a block are not allowed in Vulkan; move it into a uniform block");
  const bool is_opaque = !type.structure && type.contains(holds::opaque);
  require(is_opaque || (!dialect.is_vulkan && !type.contains(holds::any(Basic::atomic_counter)) &&
                        (qualifiers.has(Layout::location) || context.options.auto_locations)),
          "a uniform outside a block");
}

/// The lengths that were left out come from the initializer.
const Type* sized_like(Context& context, const Type* type, const Type* given) {
  if (!type->element || !given->element) return type;
  return array_of(context.arena, sized_like(context, type->element, given->element),
                  type->is_unsized() ? given->length : type->length);
}

void check_zero_initializer(const Context& context, Variable& variable) {
  const Storage storage = variable.qualifiers.storage;
  require(context.dialect.has("EXT_null_initializer") &&
              (storage == Storage::shared || storage <= Storage::global) &&
              !variable.type->contains(holds::opaque) && !variable.type->is_unsized(),
          "this empty initializer");
  variable.starts_as_zero = true;
}

Node* initialize(Context& context, Variable& variable, Node* value) {
  const Dialect& dialect = context.dialect;
  Qualifiers& qualifiers = variable.qualifiers;
  if (!value->type && value->operands.empty()) {
    check_zero_initializer(context, variable);
    return nullptr;
  }
  value = resolve_list(context, value, variable.type);
  check_readable(*value);
  require(!value->type->is_unsized(), "an array without a length as an initializer");
  variable.type = sized_like(context, variable.type, value->type);
  require(qualifiers.storage <= Storage::constant ||
              (qualifiers.storage == Storage::uniform && value->is_folded()),
          "an initializer in this storage");
  const bool is_constant = value->traits.is_constant();
  if (qualifiers.is_constant() && !is_constant) {
    if (context.is_global())
      reject(value->token, variable.name, "global const initializers must be constant");
    require(dialect.has_420pack(), "a const that is not constant in this version");
    qualifiers.storage = Storage::read_only;
  }
  require(is_constant || !dialect.is_es || !context.is_global() ||
              dialect.has("EXT_shader_non_constant_global_initializers"),
          "a global that is initialized at run time in GLSL ES");
  if (!qualifiers.is_constant() && qualifiers.storage != Storage::uniform)
    return make_initialization(context, make_variable_node(context, variable, variable.token), value,
                               variable.token + 1);

  variable.value = convert_or_reject(context, value, variable.type, value->token, "=");
  require(variable.value->traits.is_constant() &&
              (variable.value->is_folded() || !qualifiers.has(Layout::constant_id)),
          "this initializer of a constant");
  qualifiers.is_specialization = qualifiers.has(Layout::constant_id) || !variable.value->is_folded();
  return nullptr;
}

void redeclare_fragment_coordinates(Context& context, const Prefix& prefix) {
  require(!context.dialect.is_es && context.dialect.version >= 150 &&
              !context.has_redeclared_fragment_coordinates,
          "this redeclaration of gl_FragCoord");
  context.has_redeclared_fragment_coordinates = true;
  for (const StageLayout& layout : prefix.stage_layouts) {
    require(!layout.value && (layout.name == "origin_upper_left" || layout.name == "pixel_center_integer"),
            "this redeclaration of gl_FragCoord");
    context.shader.settings.add(layout.name == "origin_upper_left" ? Mode::OriginUpperLeft
                                                                   : Mode::PixelCenterInteger);
  }
}

void redeclare_depth(Context& context, const Prefix& prefix) {
  constexpr std::pair<std::string_view, Mode> modes[] = {{"depth_any", Mode::DepthReplacing},
                                                         {"depth_greater", Mode::DepthGreater},
                                                         {"depth_less", Mode::DepthLess},
                                                         {"depth_unchanged", Mode::DepthUnchanged}};
  require(context.dialect.has(Since{420, never}), "this redeclaration of gl_FragDepth");
  std::optional<Mode>& depth = context.shader.settings.depth;
  for (const StageLayout& layout : prefix.stage_layouts) {
    const auto* found = std::ranges::find(modes, layout.name, &std::pair<std::string_view, Mode>::first);
    require(!layout.value && found != std::end(modes) && depth.value_or(found->second) == found->second,
            "this redeclaration of gl_FragDepth");
    depth = found->second;
  }
}

void redeclare_layer(Context& context, const Prefix& prefix) {
  const char* const construct = "this redeclaration of gl_Layer";
  StageSettings& settings = context.shader.settings;
  require(!prefix.stage_layouts.empty() && !settings.is_layer_viewport_relative &&
              !settings.secondary_view_offset,
          construct);
  for (const StageLayout& layout : prefix.stage_layouts) {
    if (layout.value) {
      require(layout.name == "secondary_view_offset" && context.dialect.has("NV_stereo_view_rendering"),
              construct);
      settings.secondary_view_offset = layout.value;
    } else {
      require(layout.name == "viewport_relative" && context.dialect.has("NV_viewport_array2"), construct);
      settings.is_layer_viewport_relative = true;
    }
  }
}

void redeclare_built_in(Context& context, const Prefix& prefix, const Qualifiers& written, const Type* type,
                        uint32_t token) {
  const Symbol* symbol = context.scopes.find(context.name_at(token));
  if (!symbol && context.is_global()) symbol = declare_built_in_variable(context, token);
  if (!symbol || !symbol->variable || !context.is_global()) decline(context.text_at(token));
  Variable& variable = *symbol->variable;
  const Member declared = symbol->kind == Symbol::Kind::member
                              ? variable.type->structure->members[symbol->member]
                              : Member{variable.name, variable.type, variable.qualifiers};
  const BuiltInVariable* built_in = declared.qualifiers.built_in;
  const char* const construct = "this redeclaration of a built-in variable";
  // An array in `gl_PerVertex` may get its length after the block was used.
  const bool is_too_late = symbol->kind == Symbol::Kind::member
                               ? declared.type->used_length > type->length.value
                               : variable.is_used;
  require(built_in && !is_too_late && written.storage == declared.qualifiers.storage &&
              !written.has_layout() && (written.flags & ~flag::smooth) == 0 && !written.is_precise &&
              !written.is_non_uniform,
          construct);
  keep_global(context, variable);
  if (built_in->length != BuiltInVariable::unsized) {
    require(type == declared.type, construct);
    if (variable.name == "gl_FragCoord") return redeclare_fragment_coordinates(context, prefix);
    if (variable.name == "gl_FragDepth") return redeclare_depth(context, prefix);
    if (variable.name == "gl_Layer") return redeclare_layer(context, prefix);
    return require(variable.name == "gl_FragStencilRefARB" && prefix.stage_layouts.empty(), construct);
  }
  const bool overrides_coverage =
      variable.name == "gl_SampleMask" && prefix.stage_layouts.size() == 1 &&
      prefix.stage_layouts[0].name == "override_coverage" && !prefix.stage_layouts[0].value &&
      context.dialect.has("NV_sample_mask_override_coverage") && !context.dialect.is_es;
  context.shader.settings.overrides_coverage |= overrides_coverage;
  require((overrides_coverage ||
           (built_in->built_in != ir::BuiltIn::SampleMask && built_in->extension.index == Extension::none &&
            prefix.stage_layouts.empty())) &&
              type->element == declared.type->element && !type->length.node,
          construct);
  require(declared.type->is_unsized() || (context.dialect.stage == Stage::mesh &&
                                          (type->is_unsized() || type->length == declared.type->length)),
          construct);
  check_built_in_length(*built_in, type->length.value);
  if (!type->is_unsized()) declared.type->length = type->length;
}

/// As in `layout(constant_id = 1) gl_MaxImageUnits;`.
void specialize_limit(Context& context, const Prefix& prefix, const Symbol& symbol, uint32_t token) {
  const Qualifiers& added = prefix.qualifiers;
  Variable* limit = symbol.variable;
  require(limit && limit->name.starts_with("gl_Max") && limit->type->is_scalar() && !limit->is_used &&
              !limit->qualifiers.is_specialization && context.is_global() &&
              added.storage == Storage::temporary && added.flags == 0 && added.memory == 0 &&
              added.precision == Precision::none && !added.is_precise && !added.is_non_uniform &&
              added.format == 0 && added.packing == Packing::none && added.order == MatrixOrder::none &&
              added.given == Qualifiers::bits_of(Layout::constant_id) && prefix.stage_layouts.empty(),
          wrong_qualifier);
  limit->qualifiers.set(Layout::constant_id, added[Layout::constant_id]);
  limit->qualifiers.is_specialization = true;
  check_layouts(context, limit->qualifiers, *limit->type, token);
}

}  // namespace

Variable& new_variable(Context& context, std::string_view name, const Type* type,
                       const Qualifiers& qualifiers, uint32_t token) {
  context.uses_precise |= qualifiers.is_precise;
  return context.arena.make(Variable{name, type, qualifiers, token, context.shader.variable_count++});
}

void keep_global(Context& context, Variable& variable) {
  if (!std::exchange(variable.is_kept, true)) context.shader.globals.push_back(&variable);
}

void check_name(const Context& context, uint32_t token) {
  const std::string_view name = context.text_at(token);
  require(!name.starts_with("gl_") && !name.contains("__"), "a reserved name");
}

void add_symbol(Context& context, const Symbol& symbol) {
  const uint32_t name = context.name_at(symbol.token);
  const std::string_view text = context.text_at(symbol.token);
  check_name(context, symbol.token);
  const Symbol* earlier = context.scopes.find_in_this_scope(name);
  if (earlier && earlier->kind != Symbol::Kind::invalid)
    reject(symbol.token, text, "redefinition", {{earlier->token, "the earlier one is here"}});
  require(!context.dialect.is_es || !context.is_global() || !may_be_built_in(text),
          "the name of a built-in function in GLSL ES");
  context.scopes.add(name, context.arena.make(symbol));
}

void check_array_lengths(const Context& context, const Qualifiers& qualifiers, const Type& type,
                         bool is_last_member) {
  if (!type.element) return;
  const bool is_private = qualifiers.storage <= Storage::constant || qualifiers.storage == Storage::shared;
  for (const Type* inner = type.element; inner->element; inner = inner->element)
    require(!inner->is_unsized() && (!inner->length.node || is_private),
            "an inner array without a fixed length");
  const bool is_sized_later =
      (is_arrayed_interface(qualifiers, context.dialect.stage) && context.dialect.stage != Stage::frag) ||
      (qualifiers.storage == Storage::buffer && is_last_member);
  require(!type.is_unsized() || !context.dialect.is_es || is_sized_later,
          "an array without a length in GLSL ES");
}

Qualifiers qualifiers_of_declaration(Context& context, const Prefix& prefix, const Type& type) {
  Qualifiers qualifiers = prefix.qualifiers;
  Storage& storage = qualifiers.storage;
  storage = outside_parameters(storage);
  if (storage == Storage::temporary && context.is_global()) storage = Storage::global;
  qualifiers.precision = precision_of(context, qualifiers.precision, type);
  if (prefix.is_empty) return qualifiers;
  const bool is_image = type.basic == Basic::sampler && type.image.role == ImageType::Role::image;
  const bool is_shared_sampler = type.basic == Basic::sampler && qualifiers.memory == memory::nonprivate;
  require(qualifiers.memory == 0 || is_image || is_shared_sampler || type.basic == Basic::reference,
          wrong_qualifier);
  require(!qualifiers.is_non_uniform || storage <= Storage::global || storage == Storage::input,
          wrong_qualifier);
  require(qualifiers.is_varying() ||
              !qualifiers.is(flag::interpolation | flag::auxiliary | flag::invariant | flag::per_primitive),
          wrong_qualifier);
  return qualifiers;
}

Node* declare_variable(Context& context, const Prefix& prefix, Qualifiers qualifiers, const Type* type,
                       uint32_t token, Node* initializer) {
  const std::string_view name = context.text_at(token);
  if (type->basic == Basic::void_) reject(token, name, "illegal use of type 'void'");
  if (name.starts_with("gl_")) {
    require(!initializer, "this redeclaration of a built-in variable");
    redeclare_built_in(context, prefix, qualifiers, type, token);
    return nullptr;
  }
  if (!prefix.stage_layouts.empty()) decline_layout(prefix.stage_layouts[0]);
  if (qualifiers.is_constant() && !initializer)
    reject(token, name, "variables with qualifier 'const' must be initialized");
  check_storage(context, qualifiers, *type, token);
  if (!initializer) check_array_lengths(context, qualifiers, *type, false);
  context.shader.settings.uses_vulkan_memory_model |= type->cooperative != nullptr;
  context.shader.settings.uses_storage_buffer_class |= type->cooperative != nullptr;
  if (qualifiers.is_varying()) {
    check_varying(context, qualifiers, *type);
    check_has_location(context, qualifiers, token);
    inherit_output_defaults(context, qualifiers);
    if (context.has_invariant_outputs && qualifiers.storage == Storage::output)
      qualifiers.flags |= flag::invariant;
  }
  if (qualifiers.has_layout() || qualifiers.storage == Storage::uniform) {
    require(qualifiers.packing == Packing::none && qualifiers.order == MatrixOrder::none &&
                !qualifiers.is(flag::layout) && !qualifiers.has(Layout::align) &&
                (!qualifiers.has(Layout::offset) || type->basic == Basic::atomic_counter) &&
                context.is_global(),
            wrong_qualifier);
    require(!initializer || !type->is_unsized() || !qualifiers.has(Layout::location),
            "a location on an array that its initializer sizes");
    check_layouts(context, qualifiers, *type, token);
  }

  // In `float[] a, b;` each may get a length of its own.
  if (type->element) type = array_of(context.arena, type->element, type->length);
  Variable& variable = new_variable(context, name, type, qualifiers, token);
  Node* assignment = initializer ? initialize(context, variable, initializer) : nullptr;
  add_symbol(context, {.token = token, .variable = &variable});
  if (!context.is_global()) {
    require(!variable.type->is_unsized(), "a local array without a length");
    return assignment;
  }
  if (type->basic == Basic::atomic_counter) place_atomic_counter(context, variable);
  size_arrayed_interface(context, variable);
  if (!variable.qualifiers.is_constant() || variable.qualifiers.is_specialization)
    keep_global(context, variable);
  return assignment;
}

void add_qualifier(Context& context, const Prefix& prefix, uint32_t token) {
  const Qualifiers& added = prefix.qualifiers;
  const Symbol* symbol = context.scopes.find(context.name_at(token));
  if (!symbol) symbol = declare_built_in_variable(context, token);
  if (symbol && added.has(Layout::constant_id)) return specialize_limit(context, prefix, *symbol, token);
  require(symbol && symbol->variable && (added.flags == flag::invariant) != added.is_precise &&
              (added.flags & ~flag::invariant) == 0 && added.storage == Storage::temporary &&
              added.memory == 0 && added.precision == Precision::none && !added.has_layout() &&
              !added.is_non_uniform && prefix.stage_layouts.empty(),
          wrong_qualifier);
  Variable& variable = *symbol->variable;
  Qualifiers& qualifiers = symbol->kind == Symbol::Kind::member
                               ? variable.type->structure->members[symbol->member].qualifiers
                               : variable.qualifiers;
  require(!variable.is_used && (added.is_precise || qualifiers.storage == Storage::output),
          "a qualifier that is added too late, or to an input");
  qualifiers.flags |= added.flags;
  qualifiers.is_precise |= added.is_precise;
  context.uses_precise |= added.is_precise;
}

}  // namespace baker::glsl
