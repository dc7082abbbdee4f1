#include "compiler/optimize/loop_facts.hpp"

#include "compiler/ir/blocks.hpp"

namespace baker::ir {

uint32_t& hints_of(const Module& module, const Cfg& cfg, CfgPlace header) {
  return module[merge_instruction(module, cfg[header].label)].literals[0];
}

bool feeds_invariant_output(const Module& module, const Cfg& cfg, CfgPlace header) {
  return any_instruction(module, cfg, header, cfg[header].merge,
                         [&](Id id) { return module[id].flags.invariant; });
}

}  // namespace baker::ir
