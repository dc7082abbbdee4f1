#include "compiler/ir/blocks.hpp"

#include <algorithm>

#include "compiler/ir/constants.hpp"

namespace baker::ir {

Id taken_target(const Module& module, Id block, Id condition) {
  const Ids targets = branch_targets(module, block);
  if (targets.empty()) return Id::none;
  if (std::ranges::count(targets, targets[0]) == targets.size()) return targets[0];
  const std::optional<Components> value = constant_components(module, condition);
  if (!value) return Id::none;
  const Instruction& last = module[module.terminator(block)];
  if (last.op == Op::BranchConditional) return targets[(*value)[0] != 0 ? 0 : 1];
  const uint32_t bits = module.facts_of_value(condition).bits;
  for (size_t index = 0; index + 1 < targets.size(); ++index) {
    const uint64_t label = bits == 64
                               ? uint64_t{last.literals[index * 2 + 1]} << 32 | last.literals[index * 2]
                               : low_bits(last.literals[index], bits);
    if (label == (*value)[0]) return targets[index + 1];
  }
  return targets[0];
}

Id end_of_body(const Module& module, Id block) {
  const Id merge = merge_instruction(module, block);
  return merge != Id::none ? merge : module.terminator(block);
}

Id incoming_value(const Instruction& phi, Id predecessor) {
  for (uint32_t pair = 0;; pair += 2) {
    if (phi.operands[pair + 1] == predecessor) return phi.operands[pair];
  }
}

void rename_predecessor(Module& module, Id block, Id old_predecessor, Id new_predecessor) {
  for (Id phi : phis(module, block)) {
    for (Id& operand : module[phi].operands) {
      if (operand == old_predecessor) operand = new_predecessor;
    }
  }
}

void retarget(Module& module, Id block, Id old_target, Id new_target) {
  for (Id& target : branch_targets(module, block)) {
    if (target == old_target) target = new_target;
  }
}

void swap_targets(Instruction& branch, Id opposite) {
  branch.operands[0] = opposite;
  std::swap(branch.operands[1], branch.operands[2]);
  std::ranges::reverse(branch.literals);  // The weights of the two targets.
}

void end_with_branch(Module& module, Id block, Id target) {
  if (const Id merge = merge_instruction(module, block); merge != Id::none) module.erase(merge);
  module.rewrite(module.terminator(block), Op::Branch, {target});
}

void move_tail(Module& module, Id first, Id block) {
  const Id source = module[first].block;
  for (Id id : CodeRange(module, first, source)) {
    module.unlink(id);
    module.insert(id, block);
  }
  for (Id target : branch_targets(module, block)) rename_predecessor(module, target, source, block);
}

Id split_block(Module& module, Function& function, Id first) {
  const Id block = append_block(module, function);
  move_tail(module, first, block);
  return block;
}

Id append_block(Module& module, Function& function) {
  return function.blocks.emplace_back(module.add_block());
}

}  // namespace baker::ir
