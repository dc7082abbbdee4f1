// Flags the float operations that an Invariant output depends on, so that no pass rewrites them.
//
// Two shaders that compute an invariant position by the same expression must get the same value. What a pass
// does to an expression depends on the code around it, so only leaving it alone is the same in both. Flagging
// too much is harmless: all stores to a variable count, and the conditions of all branches. Linear in
// operands.
#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/optimize/passes.hpp"

namespace baker::ir {
namespace {

bool involves_floats(const Module& module, const Instruction& instruction) {
  const auto is_float = [&](Id type) {
    return module.facts(type).scalar == Scalar::real || module[type].op == Op::TypeMatrix;
  };
  return is_float(instruction.type) || std::ranges::any_of(instruction.operands, [&](Id operand) {
           return is_float(module[operand].type);
         });
}

/// The instructions that may change each variable. Those under `Id::none` count whatever the variable: they
/// are branches, calls, returns, and stores through a parameter.
IdMap<std::vector<Id>> find_writers(const Module& module) {
  IdMap<std::vector<Id>> writers;
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id id, const Instruction& instruction) {
      const Op op = instruction.op;
      if (op == Op::Store) {
        const Id root = root_of(module, instruction.operands[0]);
        writers[module[root].op == Op::Variable ? root : Id::none].push_back(id);
      } else if (op == Op::BranchConditional || op == Op::Switch || op == Op::FunctionCall ||
                 op == Op::ReturnValue || op == Op::CopyMemory) {
        writers[Id::none].push_back(id);
      }
    });
  }
  return writers;
}

/// A store to another member of gl_PerVertex, such as gl_PointSize, needs no invariance, but gets it too.
std::vector<Id> invariant_outputs(const Module& module) {
  std::vector<Id> outputs;
  std::ranges::copy_if(module.globals, std::back_inserter(outputs), [&](Id id) {
    return module[id].op == Op::Variable && storage_of(module, id) == StorageClass::Output &&
           has_decoration_within(module, id, Decoration::Invariant);
  });
  return outputs;
}

}  // namespace

bool mark_invariants(PassContext& context) {
  Module& module = context.module;
  std::vector<Id> pending = invariant_outputs(module);
  if (pending.empty()) return false;
  pending.push_back(Id::none);
  IdMap<std::vector<Id>> writers = find_writers(module);
  IdSet seen(module.id_count());
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (!seen.insert(id)) continue;
    std::ranges::copy(writers[id], std::back_inserter(pending));
    Instruction& instruction = module[id];
    if (instruction.block == Id::none) continue;
    std::ranges::copy(instruction.operands, std::back_inserter(pending));
    const bool only_moves_data =
        is_free(instruction.op) || instruction.op == Op::Load || instruction.op == Op::Store;
    instruction.flags.invariant = !only_moves_data && involves_floats(module, instruction);
  }
  return true;
}

}  // namespace baker::ir
