// dxc declares some capabilities and extensions in every module, and counts on its last pass to take back
// those that nothing needs. A device that lacks one would refuse the module. This does the same for a module
// that has not been through that pass, or has since lost code. The validator would catch a capability that
// was needed after all. Linear in the instructions.
#include <algorithm>

#include "compiler/analysis/reach.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::ir {
namespace {

// These are numbers because the oldest SPIRV-Headers that baker builds with lack some, and later ones rename
// others.
constexpr Capability derivative_quads{5288}, derivative_linear{5350}, partitioned{5297};
constexpr ExecutionMode derivative_quads_mode{5289}, derivative_linear_mode{5290};
constexpr Op partition{5296};
constexpr uint32_t min_lod_operand = 0x80;
constexpr uint32_t first_partitioned_operation = 6;

/// Each extension goes when none of its capabilities is left.
const std::pair<std::string_view, std::vector<Capability>> extensions[] = {
    {"SPV_EXT_fragment_shader_interlock",
     {Capability::FragmentShaderSampleInterlockEXT, Capability::FragmentShaderPixelInterlockEXT,
      Capability::FragmentShaderShadingRateInterlockEXT}},
    {"SPV_KHR_compute_shader_derivatives", {derivative_quads, derivative_linear}},
    {"SPV_NV_compute_shader_derivatives", {derivative_quads, derivative_linear}},
    {"SPV_KHR_ray_query", {Capability::RayQueryKHR}},
    {"SPV_KHR_ray_tracing", {Capability::RayTracingKHR}},
    {"SPV_NV_shader_subgroup_partitioned", {partitioned}},
    {"SPV_KHR_quad_control", {recent::quad_control}},
};

bool is_image_access(Op op) {
  return (op >= Op::ImageSampleImplicitLod && op <= Op::ImageWrite) ||
         (op >= Op::ImageSparseSampleImplicitLod && op <= Op::ImageSparseRead);
}

class Needs {
 public:
  explicit Needs(const Module& module) : module_(module), opcodes_(opcode_limit) {
    Reach reach(module);
    for (Id global : module.globals) reach.extend(global);
    for (const Function& function : module.functions) {
      reach.extend(function.id);
      for_each_instruction(module, function, [&](Id, const Instruction& instruction) { note(instruction); });
    }
    for (Id id : reach.ids()) {
      opcodes_[static_cast<uint16_t>(module[id].op)] = true;
      if (const AppliedDecoration* built_in = module.find_decoration(id, Decoration::BuiltIn))
        built_ins_.push_back(static_cast<BuiltIn>(built_in->literals[0]));
    }
  }

  /// True for every capability that is not listed here.
  bool includes(Capability capability) const {
    if (capability == derivative_quads) return has(derivative_quads_mode);
    if (capability == derivative_linear) return has(derivative_linear_mode);
    if (capability == partitioned) return has(partition) || has_partitioned_operation_;
    if (capability == recent::quad_control)
      return has(recent::quad_all) || has(recent::quad_any) || has(recent::quad_derivatives) ||
             has(recent::require_full_quads);
    switch (capability) {
      case Capability::MinLod: return has_min_lod_;
      case Capability::StorageImageReadWithoutFormat: return reads_without_format_;
      case Capability::StorageImageWriteWithoutFormat: return writes_without_format_;
      case Capability::FragmentShaderPixelInterlockEXT:
        return has(ExecutionMode::PixelInterlockOrderedEXT) || has(ExecutionMode::PixelInterlockUnorderedEXT);
      case Capability::FragmentShaderSampleInterlockEXT:
        return has(ExecutionMode::SampleInterlockOrderedEXT) ||
               has(ExecutionMode::SampleInterlockUnorderedEXT);
      case Capability::FragmentShaderShadingRateInterlockEXT:
        return has(ExecutionMode::ShadingRateInterlockOrderedEXT) ||
               has(ExecutionMode::ShadingRateInterlockUnorderedEXT);
      case Capability::RayQueryKHR:
        return has(Op::TypeRayQueryKHR) || (has(Op::TypeAccelerationStructureKHR) && !has_ray_stage());
      case Capability::RayTracingKHR:
        return has_ray_stage() ||
               (has(Op::TypeAccelerationStructureKHR) && !module_.has(Capability::RayQueryKHR));
      case Capability::Geometry:
        return std::ranges::count(module_.entry_points, ExecutionModel::Geometry, &EntryPoint::model) != 0 ||
               has(BuiltIn::PrimitiveId) || has(BuiltIn::Layer);
      default: return true;
    }
  }

 private:
  void note(const Instruction& instruction) {
    const Op op = instruction.op;
    opcodes_[static_cast<uint16_t>(op)] = true;
    if (op >= Op::GroupNonUniformIAdd && op <= Op::GroupNonUniformLogicalXor)
      has_partitioned_operation_ |= instruction.literals[0] >= first_partitioned_operation;
    if (!is_image_access(op)) return;
    has_min_lod_ |= !instruction.literals.empty() && (instruction.literals[0] & min_lod_operand) != 0;
    if (op == Op::ImageWrite) writes_without_format_ |= lacks_format(instruction.operands[0]);
    if (op == Op::ImageRead || op == Op::ImageSparseRead)
      reads_without_format_ |= lacks_format(instruction.operands[0]);
  }

  bool lacks_format(Id image) const {
    constexpr uint32_t subpass_data = 6;
    const Literals type = module_[module_[image].type].literals;
    return type.size() > 5 && type[0] != subpass_data && type[5] == 0;
  }

  bool has(Op op) const {
    return static_cast<uint16_t>(op) < opcodes_.size() && opcodes_[static_cast<uint16_t>(op)];
  }
  bool has(BuiltIn built_in) const { return std::ranges::count(built_ins_, built_in) != 0; }
  bool has(ExecutionMode mode) const {
    return std::ranges::any_of(module_.execution_modes,
                               [&](Id id) { return module_[id].as<ExecutionMode>(0) == mode; });
  }
  bool has_ray_stage() const {
    return std::ranges::any_of(module_.entry_points, [](const EntryPoint& entry) {
      return entry.model >= ExecutionModel::RayGenerationKHR && entry.model <= ExecutionModel::CallableKHR;
    });
  }

  const Module& module_;
  std::vector<bool> opcodes_;
  std::vector<BuiltIn> built_ins_;
  bool has_min_lod_ = false;
  bool has_partitioned_operation_ = false;
  bool reads_without_format_ = false;
  bool writes_without_format_ = false;
};

}  // namespace

bool trim_dxc_capabilities(PassContext& context) {
  Module& module = context.module;
  if (!context.options.trims_like_dxc || module.entry_points.empty()) return false;
  const Needs needs(module);
  std::vector<Capability> kept;
  std::ranges::copy_if(module.capabilities, std::back_inserter(kept),
                       [&](Capability each) { return needs.includes(each); });
  if (kept == module.capabilities) return false;
  // Some of those that have gone implied this one.
  if (std::ranges::count(kept, Capability::Shader) == 0) kept.push_back(Capability::Shader);
  module.capabilities = std::move(kept);
  for (const auto& [name, capabilities] : extensions) {
    if (std::ranges::none_of(capabilities, [&](Capability each) { return module.has(each); }))
      std::erase(module.extensions, name);
  }
  return true;
}

}  // namespace baker::ir
