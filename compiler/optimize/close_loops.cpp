// Undoes `open_loops`, for smaller code: a loop's header is merged with its first block, and its last block
// with the continue target. No instruction moves into or out of a loop, so convergence is preserved.
#include "compiler/ir/blocks.hpp"
#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

bool join_continue_target(Module& module, const Cfg& cfg, CfgPlace header) {
  const Slice<const CfgPlace> sources = cfg.predecessors(cfg[header].continue_target);
  if (sources.size() != 1) return false;
  const CfgNode& last = cfg[sources[0]];
  if (last.parent != header || last.merge_of != nowhere ||
      module[module.terminator(last.label)].op != Op::Branch) {
    return false;
  }
  absorb_block(module, last.label, cfg[cfg[header].continue_target].label);
  module[merge_instruction(module, cfg[header].label)].operands[1] = last.label;
  return true;
}

bool join_first_block(Module& module, const Cfg& cfg, CfgPlace place) {
  const Id header = cfg[place].label;
  const Id loop_merge = merge_instruction(module, header);
  const Ids named = module[loop_merge].operands;
  const Id first = branch_targets(module, header)[0];
  const Op ending = module[module.terminator(first)].op;
  if (module[module.terminator(header)].op != Op::Branch || first == named[0] || first == named[1] ||
      first == header || merge_instruction(module, first) != Id::none ||
      (ending != Op::Branch && ending != Op::BranchConditional)) {
    return false;
  }
  module.unlink(loop_merge);
  absorb_block(module, header, first);
  module.insert(loop_merge, module.terminator(header));
  return true;
}

}  // namespace

bool close_loops(PassContext& context, Function& function) {
  Module& module = context.module;
  const Cfg cfg(module, function);
  bool changed = false;
  for (CfgPlace place = cfg.size(); place-- > 0;) {
    if (cfg[place].heads != Construct::loop) continue;
    changed |= join_continue_target(module, cfg, place);
    changed |= join_first_block(module, cfg, place);
  }
  if (!changed) return false;
  std::erase_if(function.blocks, [&](Id block) { return module[block].op == Op::Nop; });
  module.resolve_operands(function);
  return true;
}

}  // namespace baker::ir
