// Reading and editing the edges between blocks. A phi's operands are pairs of a value and a predecessor.
#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// The labels that a block branches to, perhaps with repeats. They may be overwritten.
inline Slice<Id> branch_targets(const Module& module, Id block) {
  const Instruction& last = module[module.terminator(block)];
  if (last.op == Op::Branch) return last.operands;
  return last.op == Op::BranchConditional || last.op == Op::Switch ? last.operands.from(1) : Slice<Id>();
}
/// Where a block goes if its condition or selector has this value. None if that does not settle it.
Id taken_target(const Module& module, Id block, Id condition);
/// The block's OpLoopMerge or OpSelectionMerge, or none.
inline Id merge_instruction(const Module& module, Id block) {
  const Id id = module[module.terminator(block)].previous;
  return module[id].op == Op::LoopMerge || module[id].op == Op::SelectionMerge ? id : Id::none;
}
/// Where an instruction goes to be the block's last before its merge instruction and terminator.
Id end_of_body(const Module& module, Id block);
inline Id first_after_phis(const Module& module, Id block) {
  Id id = module[block].next;
  while (module[id].op == Op::Phi) id = module[id].next;
  return id;
}
inline CodeRange phis(const Module& module, Id block) {
  return {module, module[block].next, first_after_phis(module, block)};
}

Id incoming_value(const Instruction& phi, Id predecessor);
void rename_predecessor(Module& module, Id block, Id old_predecessor, Id new_predecessor);
/// Makes each branch from `block` to `old_target` go to `new_target`. The caller updates the phis.
void retarget(Module& module, Id block, Id old_target, Id new_target);
/// Has a conditional branch go the same ways on `opposite`, which is true when its condition is false.
void swap_targets(Instruction& branch, Id opposite);
/// Replaces the block's merge instruction and terminator with a plain branch.
void end_with_branch(Module& module, Id block, Id target);

/// Moves `first` and all after it to the end of `block`, and tells the phis of the successors.
void move_tail(Module& module, Id first, Id block);
/// Moves `first` and all after it to a new block, which it returns. The old block is left without a
/// terminator.
Id split_block(Module& module, Function& function, Id first);
Id append_block(Module& module, Function& function);

}  // namespace baker::ir
