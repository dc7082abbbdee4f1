#include "compiler/analysis/uniformity.hpp"

#include "compiler/ir/types.hpp"

namespace baker::ir {

bool is_uniform(const Module& module, const Effects& effects, Id value) {
  constexpr size_t max_searched = 32;
  std::vector<Id> found{value};
  for (size_t at = 0; at < found.size(); ++at) {
    const Id id = found[at];
    const Instruction& instruction = module[id];
    if (instruction.op == Op::Variable) {
      const StorageClass storage = storage_of(module, id);
      if (storage != StorageClass::PushConstant && storage != StorageClass::Uniform) return false;
    } else if (instruction.block != Id::none) {
      if (at >= max_searched || !is_movable(effects.classify(id))) return false;
      found.insert(found.end(), instruction.operands.begin(), instruction.operands.end());
    } else if (instruction.op == Op::FunctionParameter || instruction.op == Op::Undef) {
      return false;
    }
  }
  return true;
}

}  // namespace baker::ir
