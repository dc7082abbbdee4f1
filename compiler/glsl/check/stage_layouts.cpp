// The layout qualifiers that describe a whole stage, and the arrays whose length follows from them.
#include <fmt/core.h>

#include "compiler/glsl/built_ins/variables.hpp"
#include "compiler/glsl/check/declarations.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using Mode = ir::ExecutionMode;

constexpr const char* conflicting = "layout qualifiers that contradict each other";
constexpr uint32_t max_vertices = 256;

struct ModeLayout {
  std::string_view name;
  Stages stages;
  Storage storage;
  Mode mode;
  std::optional<Mode> StageSettings::* choice = nullptr;  ///< Null for a mode that excludes no other.
  Since since;
  Extension extension;
};

constexpr Stages geom = stages(Stage::geom), tese = stages(Stage::tese), mesh = stages(Stage::mesh),
                 frag = stages(Stage::frag), comp = stages(Stage::comp);
constexpr Storage in = Storage::input, out = Storage::output;
constexpr auto input = &StageSettings::input_primitive, output = &StageSettings::output_primitive;

constexpr ModeLayout interlock(std::string_view name, Mode mode) {
  return {name, frag, in, mode, &StageSettings::interlock, {450, never}, "ARB_fragment_shader_interlock"};
}

constexpr ModeLayout derivative_group(std::string_view name, Mode mode, Stages where, Extension extension) {
  return {name, where, in, mode, &StageSettings::derivatives, {450, 320}, extension};
}

constexpr ModeLayout mode_layouts[] = {
    {"points", geom, in, Mode::InputPoints, input},
    {"lines", geom, in, Mode::InputLines, input},
    {"lines_adjacency", geom, in, Mode::InputLinesAdjacency, input},
    {"triangles", geom | tese, in, Mode::Triangles, input},
    {"triangles_adjacency", geom, in, Mode::InputTrianglesAdjacency, input},
    {"quads", tese, in, Mode::Quads, input},
    {"isolines", tese, in, Mode::Isolines, input},
    {"points", geom | mesh, out, Mode::OutputPoints, output},
    {"line_strip", geom, out, Mode::OutputLineStrip, output},
    {"triangle_strip", geom, out, Mode::OutputTriangleStrip, output},
    {"lines", mesh, out, Mode::OutputLinesEXT, output},
    {"triangles", mesh, out, Mode::OutputTrianglesEXT, output},
    {"equal_spacing", tese, in, Mode::SpacingEqual, &StageSettings::spacing},
    {"fractional_even_spacing", tese, in, Mode::SpacingFractionalEven, &StageSettings::spacing},
    {"fractional_odd_spacing", tese, in, Mode::SpacingFractionalOdd, &StageSettings::spacing},
    {"cw", tese, in, Mode::VertexOrderCw, &StageSettings::winding},
    {"ccw", tese, in, Mode::VertexOrderCcw, &StageSettings::winding},
    {"point_mode", tese, in, Mode::PointMode},
    {"early_fragment_tests", frag, in, Mode::EarlyFragmentTests, nullptr, {420, 310}},
    interlock("pixel_interlock_ordered", Mode::PixelInterlockOrderedEXT),
    interlock("pixel_interlock_unordered", Mode::PixelInterlockUnorderedEXT),
    interlock("sample_interlock_ordered", Mode::SampleInterlockOrderedEXT),
    interlock("sample_interlock_unordered", Mode::SampleInterlockUnorderedEXT),
    derivative_group("derivative_group_quadsnv", Mode::DerivativeGroupQuadsNV, comp,
                     "NV_compute_shader_derivatives"),
    derivative_group("derivative_group_linearnv", Mode::DerivativeGroupLinearNV, comp,
                     "NV_compute_shader_derivatives"),
    derivative_group("derivative_group_quadskhr", Mode::DerivativeGroupQuadsNV, workgroup_stages,
                     "KHR_compute_shader_derivatives"),
    derivative_group("derivative_group_linearkhr", Mode::DerivativeGroupLinearNV, workgroup_stages,
                     "KHR_compute_shader_derivatives"),
    {"early_and_late_fragment_tests_amd",
     frag,
     in,
     Mode::EarlyAndLateFragmentTestsAMD,
     nullptr,
     {420, never},
     "AMD_shader_early_and_late_fragment_tests"},
    {"quad_derivatives", frag, in, recent::quad_derivatives, nullptr, {150, 310}, "EXT_shader_quad_control"},
    {"full_quads", frag, in, recent::require_full_quads, nullptr, {150, 310}, "EXT_shader_quad_control"},
};

template <class Value>
void set_once(std::optional<Value>& setting, Value value) {
  require(setting.value_or(value) == value, conflicting);
  setting = value;
}

bool apply_word(Context& context, std::string_view name, Storage storage) {
  const Dialect& dialect = context.dialect;
  StageSettings& settings = context.shader.settings;
  if (name == "post_depth_coverage" && storage == in && dialect.stage == Stage::frag &&
      dialect.has_any({"ARB_post_depth_coverage", "EXT_post_depth_coverage"})) {
    if (dialect.has("ARB_post_depth_coverage")) settings.add(Mode::EarlyFragmentTests);
    settings.add(Mode::PostDepthCoverage);
    return true;
  }
  if (name == "primitive_culling" && storage == Storage::temporary &&
      dialect.has("EXT_ray_flags_primitive_culling")) {
    settings.capabilities.push_back(ir::Capability::RayTraversalPrimitiveCullingKHR);
    return true;
  }
  for (const ModeLayout& layout : mode_layouts) {
    if (layout.name != name || layout.storage != storage || !dialect.is_in(layout.stages) ||
        !dialect.has(layout.since))
      continue;
    if (layout.extension.index != Extension::none && !dialect.has(layout.extension)) continue;
    layout.choice ? set_once(settings.*layout.choice, layout.mode) : settings.add(layout.mode);
    return true;
  }
  return false;
}

bool apply_local_size(Context& context, std::string_view suffix, uint32_t value) {
  const size_t axis = std::string_view("xyz").find(suffix[0]);
  if (axis == std::string_view::npos || (suffix.size() > 1 && suffix.substr(1) != "_id")) return false;
  const uint32_t limit = context.dialect.stage != Stage::comp ? 128 : axis == 2 ? 64 : 1024;
  require(suffix.size() > 1 || (value >= 1 && value <= limit), "a work group size past the limit");
  StageSettings& settings = context.shader.settings;
  set_once((suffix.size() > 1 ? settings.local_size_id : settings.local_size)[axis], value);
  update_work_group_size(context);
  return true;
}

bool apply_value(Context& context, std::string_view name, uint32_t value, Storage storage) {
  const Dialect& dialect = context.dialect;
  StageSettings& settings = context.shader.settings;
  constexpr std::string_view local_size = "local_size_";
  if (name.starts_with(local_size) && name != local_size)
    return storage == in && dialect.is_in(workgroup_stages) &&
           (dialect.stage == Stage::comp || dialect.has("EXT_mesh_shader")) &&
           apply_local_size(context, name.substr(local_size.size()), value);
  // The number of views concerns only OpenGL's linker.
  if (name == "num_views")
    return storage == in && dialect.stage == Stage::vert &&
           dialect.has_any({"OVR_multiview", "OVR_multiview2"});
  const bool is_mesh = dialect.stage == Stage::mesh && dialect.has("EXT_mesh_shader");
  if (name == "invocations" && storage == in && dialect.stage == Stage::geom && value != 0 &&
      dialect.has(Since{400, 310})) {
    set_once(settings.invocations, value);
  } else if (storage != out || value > max_vertices) {
    return false;
  } else if (name == "vertices" ? dialect.stage == Stage::tesc && value != 0
                                : name == "max_vertices" && (is_mesh || dialect.stage == Stage::geom)) {
    set_once(settings.vertices, value);
  } else if (name == "max_primitives" && is_mesh) {
    set_once(settings.primitives, value);
  } else {
    return false;
  }
  return true;
}

/// Zero if the stage has not said it yet.
uint32_t interface_length(const Shader& shader, const Qualifiers& qualifiers) {
  const StageSettings& settings = shader.settings;
  switch (shader.stage) {
    case Stage::frag: return 3;
    case Stage::mesh:
      return (qualifiers.is(flag::per_primitive) || qualifiers.built_in ? settings.primitives
                                                                        : settings.vertices)
          .value_or(0);
    case Stage::geom:
      if (!settings.input_primitive) return 0;
      return std::array{
          1u, 2u, 4u, 3u,
          6u}[static_cast<size_t>(*settings.input_primitive) - static_cast<size_t>(Mode::InputPoints)];
    default: return qualifiers.storage == in ? max_patch_vertices : settings.vertices.value_or(0);
  }
}

}  // namespace

void apply_stage_layouts(Context& context, const Prefix& prefix) {
  const Storage storage = prefix.qualifiers.storage;
  for (const StageLayout& layout : prefix.stage_layouts) {
    if (!(layout.value ? apply_value(context, layout.name, *layout.value, storage)
                       : apply_word(context, layout.name, storage)))
      decline_layout(layout);
  }
  for (const std::vector<Variable*>* list : {&context.shader.globals, &context.built_in_variables}) {
    for (Variable* variable : *list) size_arrayed_interface(context, *variable);
  }
}

void size_arrayed_interface(const Context& context, Variable& variable) {
  const Type& type = *variable.type;
  if (!is_arrayed_interface(variable.qualifiers, context.dialect.stage) ||
      (variable.qualifiers.built_in && !type.element))
    return;
  require(type.is_array(), "a per-vertex variable that is not an array");
  const uint32_t length = interface_length(context.shader, variable.qualifiers);
  if (length == 0) return;
  require(type.is_unsized() ? type.used_length <= length : type.length == Extent{length},
          "a per-vertex array of the wrong length");
  type.length = {length};
}

void finish_stage_layouts(Context& context) {
  const Dialect& dialect = context.dialect;
  StageSettings& settings = context.shader.settings;
  bool is_complete = true;
  switch (dialect.stage) {
    case Stage::tesc: is_complete = settings.vertices.has_value(); break;
    case Stage::tese:
      is_complete = settings.input_primitive.has_value();
      settings.spacing = settings.spacing.value_or(Mode::SpacingEqual);
      settings.winding = settings.winding.value_or(Mode::VertexOrderCcw);
      break;
    case Stage::geom:
      is_complete = settings.input_primitive && settings.output_primitive && settings.vertices;
      settings.invocations = settings.invocations.value_or(1);
      break;
    case Stage::frag:
      is_complete = !settings.has(Mode::PostDepthCoverage) || settings.has(Mode::EarlyFragmentTests);
      break;
    case Stage::mesh:
      is_complete = settings.output_primitive && settings.vertices && settings.primitives;
      break;
    case Stage::task: is_complete = dialect.has("EXT_mesh_shader"); break;
    default: break;
  }
  if (dialect.is_es && dialect.version == 310 && dialect.is_in(geom | tese | stages(Stage::tesc)))
    is_complete &= dialect.stage == Stage::geom
                       ? dialect.has_any({"EXT_geometry_shader", "OES_geometry_shader"})
                       : dialect.has_any({"EXT_tessellation_shader", "OES_tessellation_shader"});
  require(is_complete, "a stage without the layout qualifiers or the extension that it needs");

  const auto size = [&](size_t axis) { return settings.local_size[axis].value_or(1); };
  if (dialect.has("KHR_compute_shader_derivatives"))
    require(settings.derivatives && !dialect.has("NV_compute_shader_derivatives"),
            "GL_KHR_compute_shader_derivatives without its derivative group");
  const auto& ids = settings.local_size_id;
  if (settings.derivatives == Mode::DerivativeGroupQuadsNV)
    require((ids[0] || size(0) % 2 == 0) && (ids[1] || size(1) % 2 == 0), conflicting);
  if (settings.derivatives == Mode::DerivativeGroupLinearNV)
    require(ids[0] || ids[1] || ids[2] || size(0) * size(1) * size(2) % 4 == 0, conflicting);
}

}  // namespace baker::glsl
