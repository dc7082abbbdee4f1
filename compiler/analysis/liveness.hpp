#pragma once

#include "compiler/ir/cfg.hpp"

namespace baker::ir {

/// The registers that a value takes, in scalars. Pointers, handles, constants and other globals take none.
inline uint32_t weight_of(const Module& module, Id value) {
  const Instruction& definition = module[value];
  if (definition.block == Id::none || definition.type == Id::none) return 0;
  const TypeFacts facts = module.facts(definition.type);
  return facts.holds_handle ? 0 : std::min(facts.scalars, 64u);
}

/// The most scalars that are live at once in each block, by place.
///
/// A value counts as live from its definition to its last use in structured order, and to the end of each
/// loop that it is carried into. That is how a GPU sees it, as it runs both arms of a divergent branch.
/// Linear.
std::vector<uint32_t> peak_live_values(const Module& module, const Cfg& cfg);

}  // namespace baker::ir
