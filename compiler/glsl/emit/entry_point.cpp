// The order in which a shader is emitted, and its entry point with the execution modes.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using Mode = ir::ExecutionMode;
using Model = ir::ExecutionModel;

struct StageModel {
  Model model;
  Capability capability;
};

// In the order of Stage.
constexpr StageModel stage_models[] = {
    {Model::Vertex, Capability::Shader},
    {Model::TessellationControl, Capability::Tessellation},
    {Model::TessellationEvaluation, Capability::Tessellation},
    {Model::Geometry, Capability::Geometry},
    {Model::Fragment, Capability::Shader},
    {Model::GLCompute, Capability::Shader},
    {Model::TaskEXT, Capability::MeshShadingEXT},
    {Model::MeshEXT, Capability::MeshShadingEXT},
    {Model::RayGenerationKHR, Capability::RayTracingKHR},
    {Model::IntersectionKHR, Capability::RayTracingKHR},
    {Model::AnyHitKHR, Capability::RayTracingKHR},
    {Model::ClosestHitKHR, Capability::RayTracingKHR},
    {Model::MissKHR, Capability::RayTracingKHR},
    {Model::CallableKHR, Capability::RayTracingKHR},
};

constexpr uint32_t logical_addressing = 0, physical_addressing = 5348, glsl_memory_model = 1,
                   vulkan_memory_model = 3;
constexpr uint32_t language_essl = 1, language_glsl = 2;

}  // namespace

Emitter::Emitter(Context& context)
    : context_(context),
      shader_(context.shader),
      settings_(shader_.settings),
      builder_(context.dialect.spirv_minor, context.options.backend.optimize == Optimize::none),
      module_(builder_.module),
      variables_(shader_.variable_count),
      function_positions_(shader_.function_count) {}

CompiledShader Emitter::run() && {
  module_.functions.reserve(shader_.functions.size());
  declare_function(*shader_.functions[0]);
  add_execution_modes();
  for (const Function* function : std::span(shader_.functions).subspan(1)) declare_function(*function);
  builder_.begin_function(module_.functions[0]);
  emit_statements(shader_.initializers);

  std::vector<Function*> as_defined = shader_.functions;
  std::ranges::sort(as_defined, {}, &Function::token);
  for (const Function* function : as_defined) define_function(*function);
  for (const Variable* global : shader_.globals) variable_place(*global);

  add_entry_point();
  if (builder_.keeps_names) add_source_info();
  ir::DeclaredNames names = builder_.finish();
  return {std::move(module_), std::move(names), std::move(context_.warnings)};
}

void Emitter::add_mode(Mode mode, std::vector<uint32_t> operands) {
  operands.insert(operands.begin(), static_cast<uint32_t>(mode));
  module_.execution_modes.push_back(
      module_.add(Op::ExecutionMode, Id::none, {module_.functions[0].id}, operands));
}

void Emitter::add_mode_if_set(Mode mode) {
  if (settings_.has(mode)) add_mode(mode);
}

void Emitter::add_execution_modes() {
  if (settings_.uses_transform_feedback) {
    builder_.add_capability(Capability::TransformFeedback);
    add_mode(Mode::Xfb);
  }
  if (settings_.has(Mode::SubgroupUniformControlFlowKHR))
    builder_.add_extension("SPV_KHR_subgroup_uniform_control_flow");
  if (settings_.has(recent::maximally_reconverges)) builder_.add_extension("SPV_KHR_maximal_reconvergence");
  add_mode_if_set(Mode::SubgroupUniformControlFlowKHR);
  add_mode_if_set(recent::maximally_reconverges);
  if (settings_.has(recent::quad_derivatives) || settings_.has(recent::require_full_quads))
    builder_.add_capability(recent::quad_control);
  add_mode_if_set(recent::quad_derivatives);
  add_mode_if_set(recent::require_full_quads);

  if (shader_.stage == Stage::frag) add_fragment_modes();
  if (context_.dialect.is_in(workgroup_stages)) add_work_group_modes();
  if (settings_.input_primitive) add_mode(*settings_.input_primitive);
  if (settings_.invocations) add_mode(Mode::Invocations, {*settings_.invocations});
  if (shader_.stage == Stage::geom && settings_.output_primitive) add_mode(*settings_.output_primitive);
  if (settings_.vertices) add_mode(Mode::OutputVertices, {*settings_.vertices});
  if (settings_.primitives) add_mode(Mode::OutputPrimitivesEXT, {*settings_.primitives});
  if (shader_.stage == Stage::mesh && settings_.output_primitive) add_mode(*settings_.output_primitive);
  if (settings_.spacing) add_mode(*settings_.spacing);
  if (settings_.winding) add_mode(*settings_.winding);
  add_mode_if_set(Mode::PointMode);
}

void Emitter::add_fragment_modes() {
  add_mode_if_set(Mode::PixelCenterInteger);
  add_mode(context_.dialect.is_vulkan || settings_.has(Mode::OriginUpperLeft) ? Mode::OriginUpperLeft
                                                                              : Mode::OriginLowerLeft);
  for (Mode mode : {Mode::EarlyFragmentTests, Mode::EarlyAndLateFragmentTestsAMD, Mode::PostDepthCoverage,
                    Mode::DepthReplacing, Mode::StencilRefReplacingEXT})
    add_mode_if_set(mode);
  if (settings_.has(Mode::EarlyAndLateFragmentTestsAMD))
    builder_.add_extension("SPV_AMD_shader_early_and_late_fragment_tests");
  if (settings_.has(Mode::PostDepthCoverage))
    builder_.add_capability(Capability::SampleMaskPostDepthCoverage);
  if (settings_.depth && settings_.depth != Mode::DepthReplacing) add_mode(*settings_.depth);
  if (!settings_.interlock) return;
  add_mode(*settings_.interlock);
  builder_.add_capability(settings_.interlock <= Mode::PixelInterlockUnorderedEXT
                              ? Capability::FragmentShaderPixelInterlockEXT
                              : Capability::FragmentShaderSampleInterlockEXT);
}

void Emitter::add_work_group_modes() {
  const auto& size = settings_.local_size;
  const bool is_specialized =
      std::ranges::any_of(settings_.local_size_id, [](const auto& id) { return id.has_value(); });
  if (builder_.spirv_minor >= 6 && (is_specialized || shader_.stage != Stage::comp)) {
    const auto [x, y, z] = work_group_size();
    const Id mode = module_.add(Op::ExecutionModeId, Id::none, {module_.functions[0].id, x, y, z},
                                {static_cast<uint32_t>(Mode::LocalSizeId)});
    module_[mode].early_literals = 0b10;
    module_.execution_modes.push_back(mode);
  } else {
    add_mode(Mode::LocalSize, {size[0].value_or(1), size[1].value_or(1), size[2].value_or(1)});
  }
  if (!settings_.derivatives) return;
  add_mode(*settings_.derivatives);

  builder_.add_capability(settings_.derivatives == Mode::DerivativeGroupQuadsNV
                              ? Capability::ComputeDerivativeGroupQuadsNV
                              : Capability::ComputeDerivativeGroupLinearNV);
}

std::array<Id, 3> Emitter::work_group_size() {
  std::array<Id, 3> size{};
  for (size_t axis = 0; axis < size.size(); ++axis) {
    const uint32_t value = settings_.local_size[axis].value_or(1);
    const std::optional<uint32_t> id = settings_.local_size_id[axis];
    size[axis] = id ? specialization_constant(Basic::uint32, {value}, *id) : uint_constant(value);
  }
  return size;
}

/// These features have one capability, and a SPIR-V extension for each GLSL extension that brings them.
void Emitter::add_renamed_extensions() {
  const Dialect& dialect = context_.dialect;
  if (settings_.derivatives)
    builder_.add_extension(dialect.has("KHR_compute_shader_derivatives")
                               ? "SPV_KHR_compute_shader_derivatives"
                               : "SPV_NV_compute_shader_derivatives");
  if (builder_.has(Capability::FragmentBarycentricKHR))
    builder_.add_extension(dialect.has("EXT_fragment_shader_barycentric")
                               ? "SPV_KHR_fragment_shader_barycentric"
                               : "SPV_NV_fragment_shader_barycentric");
  if (builder_.has(Capability::FragmentDensityEXT))
    builder_.add_extension(dialect.has("EXT_fragment_invocation_density")
                               ? "SPV_EXT_fragment_invocation_density"
                               : "SPV_NV_shading_rate");
}

void Emitter::add_entry_point() {
  const StageModel& stage = stage_models[static_cast<size_t>(shader_.stage)];
  const Dialect& dialect = context_.dialect;
  builder_.add_capability(dialect.is_in(ray_stages) && dialect.has("NV_ray_tracing")
                              ? Capability::RayTracingNV
                              : stage.capability);
  add_renamed_extensions();
  for (Capability capability : settings_.capabilities) builder_.add_capability(capability);
  for (std::string_view extension : settings_.extensions) builder_.add_extension(extension);
  if (settings_.uses_physical_addresses) builder_.add_capability(Capability::PhysicalStorageBufferAddresses);
  if (settings_.uses_vulkan_memory_model) builder_.add_capability(Capability::VulkanMemoryModel);
  module_.models.push_back(
      module_.add(Op::MemoryModel, Id::none, {},
                  {settings_.uses_physical_addresses ? physical_addressing : logical_addressing,
                   builder_.has(Capability::VulkanMemoryModel) ? vulkan_memory_model : glsl_memory_model}));

  // Blocks of shared memory all start at its first byte.
  const auto is_shared = [&](Id variable) {
    return module_[variable].as<StorageClass>(0) == StorageClass::Workgroup;
  };
  if (builder_.has(Capability::WorkgroupMemoryExplicitLayoutKHR) &&
      std::ranges::count_if(interface_, is_shared) > 1) {
    for (Id variable : interface_) {
      if (is_shared(variable)) builder_.decorate(variable, {.list = {{.kind = Decoration::Aliased}}});
    }
  }
  module_.entry_points.push_back(
      {stage.model, module_.functions[0].id, context_.options.entry, std::move(interface_)});
}

void Emitter::add_source_info() {
  module_.source_info.push_back(module_.add(
      Op::Source, Id::none, {}, {shader_.is_es ? language_essl : language_glsl, shader_.version}));
  for (std::string_view extension : shader_.source_extensions)
    module_.source_info.push_back(
        module_.add(Op::SourceExtension, Id::none, {}, ir::pack_string("GL_" + std::string(extension))));
}

}  // namespace baker::glsl
