#include "compiler/glsl/emit/capabilities.hpp"

#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using enum ir::Capability;

constexpr SpirvExtension only(Capability capability, std::string_view name, uint32_t core_since_minor = ~0u) {
  return {capability, capability, name, core_since_minor};
}

constexpr SpirvExtension extensions[] = {
    only(DrawParameters, "SPV_KHR_shader_draw_parameters", 3),
    only(DeviceGroup, "SPV_KHR_device_group", 3),
    only(MultiView, "SPV_KHR_multiview", 3),
    {StorageBuffer16BitAccess, StorageInputOutput16, "SPV_KHR_16bit_storage", 3},
    {StorageBuffer8BitAccess, StoragePushConstant8, "SPV_KHR_8bit_storage", 5},
    {ShaderNonUniform, StorageTexelBufferArrayNonUniformIndexing, "SPV_EXT_descriptor_indexing", 5},
    only(VulkanMemoryModel, "SPV_KHR_vulkan_memory_model", 5),
    only(PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer", 5),
    only(ShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"),
    only(StencilExportEXT, "SPV_EXT_shader_stencil_export"),
    only(FragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate"),
    only(SampleMaskOverrideCoverageNV, "SPV_NV_sample_mask_override_coverage"),
    only(ShaderViewportMaskNV, "SPV_NV_viewport_array2"),
    only(ShaderStereoViewNV, "SPV_NV_stereo_view_rendering"),
    only(PerViewAttributesNV, "SPV_NVX_multiview_per_view_attributes"),
    only(ImageReadWriteLodAMD, "SPV_AMD_shader_image_load_store_lod"),
    only(SampleMaskPostDepthCoverage, "SPV_KHR_post_depth_coverage"),
    only(FragmentShaderPixelInterlockEXT, "SPV_EXT_fragment_shader_interlock"),
    only(FragmentShaderSampleInterlockEXT, "SPV_EXT_fragment_shader_interlock"),
    only(FragmentFullyCoveredEXT, "SPV_EXT_fragment_fully_covered"),
    only(recent::quad_control, "SPV_KHR_quad_control"),
    only(Int64ImageEXT, "SPV_EXT_shader_image_int64"),
    only(SubgroupBallotKHR, "SPV_KHR_shader_ballot"),
    only(SubgroupVoteKHR, "SPV_KHR_subgroup_vote"),
    only(GroupNonUniformRotateKHR, "SPV_KHR_subgroup_rotate"),
    only(ShaderSMBuiltinsNV, "SPV_NV_shader_sm_builtins"),
    only(CoreBuiltinsARM, "SPV_ARM_core_builtins"),
    only(ShaderClockKHR, "SPV_KHR_shader_clock"),
    only(ExpectAssumeKHR, "SPV_KHR_expect_assume"),
    only(DotProduct, "SPV_KHR_integer_dot_product"),
    only(MeshShadingEXT, "SPV_EXT_mesh_shader"),
    only(RayTracingKHR, "SPV_KHR_ray_tracing"),
    only(RayTracingNV, "SPV_NV_ray_tracing"),
    only(RayTracingMotionBlurNV, "SPV_NV_ray_tracing_motion_blur"),
    only(ShaderInvocationReorderNV, "SPV_NV_shader_invocation_reorder"),
    only(recent::clusters, "SPV_NV_cluster_acceleration_structure"),
    only(recent::micromaps, "SPV_NV_displacement_micromap"),
    only(recent::ray_tracing_micromaps, "SPV_NV_displacement_micromap"),
    {recent::spheres, recent::swept_spheres, "SPV_NV_linear_swept_spheres"},
    {recent::weighted_sampling, recent::block_match, "SPV_QCOM_image_processing"},
    only(recent::block_match_2, "SPV_QCOM_image_processing2"),
    only(GroupNonUniformPartitionedNV, "SPV_NV_shader_subgroup_partitioned"),
    only(RayQueryKHR, "SPV_KHR_ray_query"),
    only(RayCullMaskKHR, "SPV_KHR_ray_cull_mask"),
    only(recent::ray_tracing_position_fetch, "SPV_KHR_ray_tracing_position_fetch"),
    only(recent::ray_query_position_fetch, "SPV_KHR_ray_tracing_position_fetch"),
    only(recent::cooperative_matrix, "SPV_KHR_cooperative_matrix"),
    {recent::matrix_reductions, recent::matrix_block_loads, "SPV_NV_cooperative_matrix2"},
    only(recent::tensor_addressing, "SPV_NV_tensor_addressing"),
    only(RayTracingOpacityMicromapEXT, "SPV_EXT_opacity_micromap"),
    only(WorkgroupMemoryExplicitLayoutKHR, "SPV_KHR_workgroup_memory_explicit_layout"),
    {AtomicFloat32AddEXT, AtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add"},
    only(AtomicFloat16AddEXT, "SPV_EXT_shader_atomic_float16_add"),
    {AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"},
    only(AtomicFloat16MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max"),
};

/// A bit for each small scalar type.
enum SmallTypes : uint8_t { int8 = 1, int16 = 2, float16 = 4, any_16 = int16 | float16 };

class SmallTypeUses {
 public:
  explicit SmallTypeUses(ModuleBuilder& builder) : builder_(builder), module_(builder.module) {}

  bool run() {
    uint8_t all = 0;
    for (Id global : module_.globals) all |= module_[global].type == Id::none ? describe(global) : 0;
    if (all == 0) return false;
    for (Id global : module_.globals) note_global(module_[global]);
    for (uint32_t index = 1; index < module_.id_count(); ++index) {
      const ir::Instruction& instruction = module_[Id{index}];
      if (instruction.block == Id::none) continue;
      note(instruction, instruction.type);
      for (Id operand : instruction.operands) note(instruction, module_[operand].type);
    }
    return true;
  }

 private:
  uint8_t describe(Id id) {
    const ir::Instruction& type = module_[id];
    uint8_t held = 0;
    if (type.op == Op::TypeInt) held = type.literals[0] == 8 ? int8 : type.literals[0] == 16 ? int16 : 0;
    if (type.op == Op::TypeFloat) held = type.literals[0] == 16 ? float16 : 0;
    for (Id part : type.op >= Op::TypeVector && type.op <= Op::TypeStruct ? Ids(type.operands) : Ids())
      held |= held_.get(part);
    return held_[id] = held;
  }

  void note_global(const ir::Instruction& global) {
    if (global.op == Op::SpecConstantOp) need_arithmetic(held_.get(global.type));
    if (global.op != Op::TypePointer || global.as<StorageClass>(0) != StorageClass::PhysicalStorageBuffer)
      return;
    const uint8_t held = held_.get(global.operands[0]);
    if ((held & int8) != 0) builder_.add_capability(StorageBuffer8BitAccess);
    if ((held & any_16) != 0) builder_.add_capability(StorageBuffer16BitAccess);
  }

  void note(const ir::Instruction& instruction, Id type) {
    const bool is_pointer = module_[type].op == Op::TypePointer;
    const Id value_type = is_pointer ? module_[type].operands[0] : type;
    const uint8_t held = held_.get(value_type);
    if (held == 0) return;
    const bool is_struct = module_[ir::without_arrays(module_, value_type)].op == Op::TypeStruct;
    switch (instruction.op) {
      case Op::CopyObject: return;
      case Op::Load:
      case Op::Store:
        if (!is_pointer)
          need_arithmetic(is_struct ? held
                                    : held & ~storable_in(ir::storage_of(module_, instruction.operands[0])));
        return;
      case Op::FConvert:
      case Op::SConvert:
      case Op::UConvert: return need_arithmetic(held & ~storable_anywhere());
      case Op::AccessChain:
        if (is_pointer) return;
        [[fallthrough]];
      default: need_arithmetic(is_struct ? 0 : held);
    }
  }

  static uint8_t storable_in(StorageClass storage) {
    switch (storage) {
      case StorageClass::PhysicalStorageBuffer:
      case StorageClass::Uniform:
      case StorageClass::StorageBuffer:
      case StorageClass::PushConstant: return int8 | any_16;
      case StorageClass::Input:
      case StorageClass::Output: return any_16;
      default: return 0;
    }
  }

  uint8_t storable_anywhere() const {
    const auto has_any = [&](std::initializer_list<Capability> list) {
      return std::ranges::any_of(list, [&](Capability each) { return builder_.has(each); });
    };
    return (has_any({StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8}) ? int8
                                                                                                        : 0) |
           (has_any({StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
                     StorageInputOutput16})
                ? any_16
                : 0);
  }

  void need_arithmetic(uint32_t types) {
    types &= ~std::exchange(declared_, declared_ | types);
    if ((types & int8) != 0) builder_.add_capability(Int8);
    if ((types & int16) != 0) builder_.add_capability(Int16);
    if ((types & float16) != 0) builder_.add_capability(Float16);
  }

  ModuleBuilder& builder_;
  const ir::Module& module_;
  ir::IdMap<uint8_t> held_;
  uint32_t declared_ = 0;
};

}  // namespace

const SpirvExtension* extension_for(Capability capability) {
  const auto* found = std::ranges::find_if(extensions, [&](const SpirvExtension& each) {
    return each.first <= capability && capability <= each.last;
  });
  return found != std::end(extensions) ? found : nullptr;
}

bool add_small_type_capabilities(ModuleBuilder& builder) { return SmallTypeUses(builder).run(); }

}  // namespace baker::glsl
