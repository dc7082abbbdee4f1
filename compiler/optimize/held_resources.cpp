#include "compiler/optimize/held_resources.hpp"

#include <algorithm>

#include "compiler/analysis/effects.hpp"

namespace baker::ir {
namespace {

/// spirv-opt removes no dead code from a module with an extension that it does not know. It has long known
/// these.
constexpr std::string_view common_extensions[] = {"SPV_EXT_demote_to_helper_invocation",
                                                  "SPV_EXT_descriptor_indexing",
                                                  "SPV_GOOGLE_hlsl_functionality1",
                                                  "SPV_GOOGLE_user_type",
                                                  "SPV_KHR_16bit_storage",
                                                  "SPV_KHR_8bit_storage",
                                                  "SPV_KHR_float_controls",
                                                  "SPV_KHR_multiview",
                                                  "SPV_KHR_non_semantic_info",
                                                  "SPV_KHR_physical_storage_buffer",
                                                  "SPV_KHR_ray_query",
                                                  "SPV_KHR_ray_tracing",
                                                  "SPV_KHR_shader_draw_parameters",
                                                  "SPV_KHR_storage_buffer_storage_class",
                                                  "SPV_KHR_terminate_invocation"};

bool is_common(const std::string& extension) { return std::ranges::count(common_extensions, extension) != 0; }

}  // namespace

HeldResources::HeldResources(const Module& module, bool is_from_dxc) {
  if (!is_from_dxc && !std::ranges::all_of(module.extensions, is_common)) {
    for (Id global : module.globals) hold_if_resource(module, global);
    return;
  }
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id, const Instruction& instruction) {
      if (instruction.op != Op::CopyLogical) return;
      const Instruction& source = module[instruction.operands[0]];
      if (source.op == Op::Load) hold_if_resource(module, root_of(module, source.operands[0]));
    });
  }
}

void HeldResources::hold_sources_of(const Module& module, Id value) {
  for (std::vector<Id> pending{value}; !pending.empty();) {
    const Id id = pending.back();
    pending.pop_back();
    if (!searched_.insert(id)) continue;
    hold_if_resource(module, id);
    if (module[id].block != Id::none)
      pending.insert(pending.end(), module[id].operands.begin(), module[id].operands.end());
  }
}

void HeldResources::hold_if_resource(const Module& module, Id id) {
  if (module.is_decorated(id, Decoration::Binding)) held_.insert(id);
}

}  // namespace baker::ir
