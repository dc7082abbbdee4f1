// The types that the indices of an access chain, an extract or an insert lead to.
#pragma once

#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir::lowering {

inline Id type_at(const Module& module, Id type, Literals indices) {
  for (uint32_t index : indices) type = element_type(module, type, index);
  return type;
}

inline Id type_at(const Module& module, Id type, Ids indices) {
  for (Id index : indices) type = element_type(module, type, constant_index(module, index).value_or(0));
  return type;
}

/// Those of an access chain's operands that step into the pointee.
inline Ids indices_of(const Instruction& chain) {
  return Ids(chain.operands).from(chain.op == Op::PtrAccessChain ? 2 : 1);
}

/// The type that an access chain's last index steps into. None if it has no index.
inline Id last_indexed_type(const Module& module, const Instruction& chain) {
  const Ids indices = indices_of(chain);
  const Id base = pointee_type(module, chain.operands[0]);
  return indices.empty() || base == Id::none ? Id::none
                                             : type_at(module, base, indices.first(indices.size() - 1));
}

}  // namespace baker::ir::lowering
