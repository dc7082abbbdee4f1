#include <fmt/core.h>

#include "compiler/glsl/check/declarations.hpp"
#include "support/spelling.hpp"

namespace baker::glsl {
namespace {

constexpr const char* misplaced = "a layout qualifier that does not fit its declaration";
constexpr uint32_t max_texture_units = 80;

struct ValuedLayout {
  std::string_view name;
  Layout id;
  uint32_t limit;  ///< glslang's, or glslc's default.
  Since since;
  Stages stages = all_stages;
};

constexpr Stages feedback_stages = stages(Stage::vert, Stage::tesc, Stage::tese, Stage::geom);
constexpr Since enhanced_layouts{440, never};

constexpr ValuedLayout valued_layouts[] = {
    {"location", Layout::location, 4095, {}},
    {"binding", Layout::binding, 65535, {}},
    {"set", Layout::set, 63, {}},
    {"offset", Layout::offset, 1 << 30, {}},
    {"constant_id", Layout::constant_id, 2047, {}},
    {"align", Layout::align, 1 << 16, {}},
    {"component", Layout::component, 4, enhanced_layouts},
    {"index", Layout::index, 2, {330, never}, stages(Stage::frag)},
    {"input_attachment_index", Layout::input_attachment_index, 255, {}},
    {"buffer_reference_align", Layout::buffer_reference_align, 1 << 30, {450, 320}},
    {"stream", Layout::stream, 4, {150, never}, stages(Stage::geom)},
    {"xfb_buffer", Layout::xfb_buffer, 4, enhanced_layouts, feedback_stages},
    {"xfb_offset", Layout::xfb_offset, 8191, enhanced_layouts, feedback_stages},
    {"xfb_stride", Layout::xfb_stride, 257, enhanced_layouts, feedback_stages},
};

// As SPIR-V numbers them.
constexpr std::string_view formats[] = {"",          "rgba32f",      "rgba16f",
                                        "r32f",      "rgba8",        "rgba8_snorm",
                                        "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                        "r16f",      "rgba16",       "rgb10_a2",
                                        "rg16",      "rg8",          "r16",
                                        "r8",        "rgba16_snorm", "rg16_snorm",
                                        "rg8_snorm", "r16_snorm",    "r8_snorm",
                                        "rgba32i",   "rgba16i",      "rgba8i",
                                        "r32i",      "rg32i",        "rg16i",
                                        "rg8i",      "r16i",         "r8i",
                                        "rgba32ui",  "rgba16ui",     "rgba8ui",
                                        "r32ui",     "rgb10_a2ui",   "rg32ui",
                                        "rg16ui",    "rg8ui",        "r16ui",
                                        "r8ui",      "r64ui",        "r64i"};

bool add_word(Context& context, Qualifiers& qualifiers, std::string_view name) {
  const Dialect& dialect = context.dialect;
  if (name == "row_major" || name == "column_major") {
    qualifiers.order = name == "row_major" ? MatrixOrder::row_major : MatrixOrder::column_major;
  } else if (name == "std140") {
    qualifiers.packing = Packing::std140;
  } else if (name == "std430" && dialect.has(Since{430, 310})) {
    qualifiers.packing = Packing::std430;
  } else if (name == "scalar" && dialect.is_vulkan && dialect.has("EXT_scalar_block_layout")) {
    qualifiers.packing = Packing::scalar;
  } else if (name == "push_constant" && dialect.is_vulkan) {
    qualifiers.flags |= flag::push_constant;
  } else if (dialect.is_in(ray_stages) &&
             (name == "shaderrecordext" ? dialect.has("EXT_ray_tracing")
                                        : name == "shaderrecordnv" && dialect.has("NV_ray_tracing"))) {
    qualifiers.flags |= flag::shader_record;
  } else if (name == "buffer_reference" && dialect.is_vulkan && dialect.has("EXT_buffer_reference")) {
    qualifiers.flags |= flag::buffer_reference;
    context.shader.settings.uses_storage_buffer_class = context.shader.settings.uses_physical_addresses =
        true;
  } else if (const auto* format = std::ranges::find(formats, name);
             format != std::end(formats) && dialect.has(Since{420, 310})) {
    qualifiers.format = static_cast<uint8_t>(format - formats);
  } else {
    return false;
  }
  return true;
}

void add_value(Context& context, Qualifiers& qualifiers, const ValuedLayout& layout, uint32_t value) {
  const Dialect& dialect = context.dialect;
  bool is_allowed = value < layout.limit && dialect.has(layout.since) && dialect.is_in(layout.stages);
  switch (layout.id) {
    case Layout::location:
      is_allowed &= dialect.has(Since{330, 0}) || dialect.has("ARB_separate_shader_objects");
      break;
    case Layout::binding: is_allowed &= dialect.is_es || dialect.has_420pack(); break;
    case Layout::set: is_allowed &= dialect.is_vulkan || value == 0; break;
    case Layout::align: is_allowed &= std::has_single_bit(value); break;
    case Layout::buffer_reference_align:
      is_allowed &= std::has_single_bit(value) && dialect.has("EXT_buffer_reference");
      break;
    case Layout::constant_id: is_allowed &= context.constant_ids.insert(value).second; break;
    case Layout::stream: context.shader.settings.uses_streams |= value > 0; break;
    default: context.shader.settings.uses_transform_feedback |= layout.stages == feedback_stages;
  }
  require(is_allowed, "a layout qualifier with this value, or in this version");
  qualifiers.set(layout.id, value);
}

void check_format(const Context& context, const Qualifiers& qualifiers, const Type& type, uint32_t token) {
  const Dialect& dialect = context.dialect;
  const bool is_image = type.basic == Basic::sampler && type.image.role == ImageType::Role::image;
  const bool is_write_only = (qualifiers.memory & memory::writeonly) != 0;
  const std::string_view format = formats[qualifiers.format];
  if (format.empty()) {
    if (!is_image || is_write_only || (!dialect.is_es && dialect.has("EXT_shader_image_load_formatted")))
      return;
    decline("an image without a format",
            error_at(token, context.text_at(token),
                     "an image that is not writeonly needs a format, as in layout(rgba8)"));
  }
  const Basic texel = format.ends_with("ui")  ? Basic::uint32
                      : format.ends_with('i') ? Basic::int32
                                              : Basic::float32;
  require(
      is_image && type.image.texel == (format.starts_with("r64") ? integer_of(64, is_signed(texel)) : texel),
      misplaced);
  if (!dialect.is_es) return;
  const bool is_rgba = format.starts_with("rgba") && format != "rgba16" && format != "rgba16_snorm";
  require(format.starts_with("r32") ||
              (is_rgba && (is_write_only || (qualifiers.memory & memory::readonly) != 0)),
          "this image format in GLSL ES");
}

void check_binding(const Context& context, const Qualifiers& qualifiers, const Type& type, uint32_t token) {
  const Dialect& dialect = context.dialect;
  const bool is_opaque = !type.structure && type.contains(holds::opaque);
  const bool is_descriptor = qualifiers.is_resource() &&
                             !qualifiers.is(flag::push_constant | flag::shader_record) &&
                             (is_opaque || type.basic == Basic::block);
  require(is_descriptor || !qualifiers.has(Layout::binding, Layout::set), misplaced);
  if (!is_descriptor) return;
  require(!dialect.is_vulkan || !type.element || !type.element->element, "an array of arrays of descriptors");
  if (!qualifiers.has(Layout::binding)) {
    const bool has_default =
        type.basic == Basic::acceleration_structure || (type.basic == Basic::sampler && !dialect.is_vulkan);
    if (!context.options.auto_bind && !has_default)
      reject(token, context.text_at(token),
             "a resource requires layout(binding=X); add one, or set auto_bind");
  } else if (!dialect.is_vulkan && type.basic == Basic::sampler) {
    require(!type.is_unsized() && qualifiers[Layout::binding] + type.scalars() <= max_texture_units,
            "a binding past the last texture unit");
  }
}

/// Those that a declaration of this storage may have at all.
uint16_t allowed_layouts(Storage storage) {
  using enum Layout;
  switch (storage) {
    case Storage::input: return Qualifiers::bits_of(location, component);
    case Storage::output:
      return Qualifiers::bits_of(location, component, index, stream, xfb_buffer, xfb_offset, xfb_stride);
    case Storage::uniform:
      return Qualifiers::bits_of(location, set, binding, offset, align, input_attachment_index);
    case Storage::buffer: return Qualifiers::bits_of(set, binding, offset, align, buffer_reference_align);
    case Storage::shared: return Qualifiers::bits_of(offset, align);
    case Storage::constant: return Qualifiers::bits_of(constant_id);
    case Storage::payload:
    case Storage::incoming_payload:
    case Storage::callable_data:
    case Storage::hit_object_attribute:
    case Storage::incoming_callable_data: return Qualifiers::bits_of(location);
    default: return 0;
  }
}

}  // namespace

void add_layout(Context& context, Prefix& prefix, uint32_t token, const Node* value) {
  const std::string_view written = context.text_at(token);
  std::string_view name = written;
  if (std::ranges::any_of(written, [](char each) { return each >= 'A' && each <= 'Z'; })) {
    const std::span<char> lower = context.arena.copy<char>(written);
    for (char& each : lower) each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    name = {lower.data(), lower.size()};
  }
  if (!value) {
    if (!add_word(context, prefix.qualifiers, name))
      prefix.stage_layouts.push_back({name, std::nullopt, token});
    return;
  }
  require(value->is_folded() && value->type->is_scalar() && is_integer(value->type->basic) &&
              bits_of(value->type->basic) == 32 && value->values[0].bits <= INT32_MAX &&
              (value->is_literal || context.dialect.has(enhanced_layouts)),
          "this value of a layout qualifier");
  const auto number = static_cast<uint32_t>(value->values[0].bits);
  const auto* layout = std::ranges::find(valued_layouts, name, &ValuedLayout::name);
  if (layout == std::end(valued_layouts)) return prefix.stage_layouts.push_back({name, number, token});
  add_value(context, prefix.qualifiers, *layout, number);
}

void decline_layout(const StageLayout& layout) {
  const std::string construct = fmt::format("layout({})", layout.name);
  if (layout.name == "scalar" || layout.name == "buffer_reference") {
    decline(construct,
            missing_extension(layout.token, layout.name,
                              layout.name == "scalar" ? "EXT_scalar_block_layout" : "EXT_buffer_reference"));
  }
  std::vector<std::string_view> known{
      "column_major", "early_fragment_tests", "local_size_x", "local_size_y", "local_size_z",
      "max_vertices", "push_constant",        "row_major",    "scalar",       "std140",
      "std430"};
  known.insert(known.end(), std::begin(formats) + 1, std::end(formats));
  for (const ValuedLayout& each : valued_layouts) known.push_back(each.name);
  // One that merely goes on after a known name, as `local_size_x_id` does, is no slip.
  const bool is_known =
      std::ranges::any_of(known, [&](std::string_view each) { return layout.name.starts_with(each); });
  const std::string hint = is_known ? "" : suggest(layout.name, known);
  if (hint.empty()) decline(construct);
  decline(construct, error_at(layout.token, layout.name, "unrecognized layout identifier" + hint));
}

void check_has_location(const Context& context, const Qualifiers& qualifiers, uint32_t token) {
  if (!qualifiers.has(Layout::location) && !context.options.auto_locations)
    reject(token, context.text_at(token),
           "SPIR-V requires location for user input/output; add layout(location=X), or set auto_locations");
}

void check_layouts(Context& context, const Qualifiers& qualifiers, const Type& type, uint32_t token) {
  const Storage storage = qualifiers.storage;
  require((qualifiers.given & ~allowed_layouts(storage)) == 0, misplaced);
  const bool is_in_memory = qualifiers.is_resource() || storage == Storage::shared;
  require(is_in_memory || (qualifiers.packing == Packing::none && qualifiers.order == MatrixOrder::none),
          misplaced);
  require(!qualifiers.is(flag::push_constant) || (storage == Storage::uniform && type.is_structure()),
          misplaced);
  require(!qualifiers.is(flag::buffer_reference | flag::shader_record) || storage == Storage::buffer,
          misplaced);
  require(!qualifiers.has(Layout::constant_id) || type.is_scalar(), misplaced);
  const bool is_subpass = type.basic == Basic::sampler && type.image.role == ImageType::Role::subpass;
  require(qualifiers.has(Layout::input_attachment_index)
              ? is_subpass
              : !is_subpass || (!type.element && context.dialect.has("EXT_optional_input_attachment_index")),
          misplaced);
  check_format(context, qualifiers, type, token);
  check_binding(context, qualifiers, type, token);
  reserve_locations(context, qualifiers, type);
  reserve_feedback(context, qualifiers, type);
}

void set_defaults(Context& context, Prefix prefix) {
  Qualifiers& written = prefix.qualifiers;
  written.storage = outside_parameters(written.storage);
  require(written.flags == 0 && written.memory == 0 && written.format == 0 &&
              written.precision == Precision::none && !written.is_precise && !written.is_non_uniform,
          misplaced);
  apply_stage_layouts(context, prefix);
  DefaultLayouts& all = context.defaults;
  if (written.is_resource() || written.storage == Storage::shared) {
    Qualifiers& defaults = written.storage == Storage::uniform  ? all.uniform
                           : written.storage == Storage::buffer ? all.buffer
                                                                : all.shared;
    const bool is_supported =
        written.storage == Storage::buffer ||
        (written.storage == Storage::shared && context.dialect.has("EXT_shared_memory_block") &&
         context.dialect.spirv_minor >= 4) ||
        (written.storage == Storage::uniform &&
         (written.packing != Packing::std430 || context.dialect.has("EXT_scalar_block_layout")));
    require(written.given == 0 && is_supported, misplaced);
    if (written.packing != Packing::none) defaults.packing = written.packing;
    if (written.order != MatrixOrder::none) defaults.order = written.order;
    return;
  }
  const uint16_t allowed = written.storage == Storage::output
                               ? Qualifiers::bits_of(Layout::stream, Layout::xfb_buffer, Layout::xfb_stride)
                               : 0;
  require((written.given & ~allowed) == 0 && written.packing == Packing::none &&
              written.order == MatrixOrder::none && (written.is_varying() || !prefix.stage_layouts.empty()),
          misplaced);
  for (Layout id : {Layout::stream, Layout::xfb_buffer}) {
    if (written.has(id)) all.output.set(id, written[id]);
  }
  if (written.has(Layout::xfb_stride))
    set_feedback_stride(context, all.output[Layout::xfb_buffer], written[Layout::xfb_stride]);
}

}  // namespace baker::glsl
