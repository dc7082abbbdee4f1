// SPIRV-Cross goes wrong on two shapes of switch that are valid SPIR-V, and that an optimizer can leave:
//
// - It writes a switch that has only a default as `do { } while (false)`, so a `continue` in it no longer
//   reaches the loop around it.
// - If all ways to the merge block go through one case, it declares that case's values within the case, and
//   then uses them after the switch.
//
// Both get a further case, which goes straight to the merge block and is never taken. The values of the other
// cases then no longer dominate their uses, which is not valid SPIR-V, but is what makes SPIRV-Cross declare
// them ahead of the switch.
#include "compiler/translate/guard_switches.hpp"

#include <algorithm>

#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/cfg.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/instruction_words.hpp"
#include "compiler/spirv/reader.hpp"
#include "compiler/spirv/writer.hpp"

namespace baker::cross {
namespace {

using namespace ir;

bool continues_from_within(const Cfg& cfg, CfgPlace header) {
  const CfgPlace loop = cfg[header].loop;
  return loop != nowhere && std::ranges::any_of(cfg.predecessors(cfg[loop].continue_target),
                                                [&](CfgPlace from) { return cfg.contains(header, from); });
}

bool needs_guard(const Module& module, const Cfg& cfg, CfgPlace header) {
  const CfgNode& node = cfg[header];
  if (node.heads != Construct::multiway || !node.reachable) return false;
  const Slice<Id> targets = branch_targets(module, node.label);
  const Id merge = cfg[node.merge].label;
  if (std::ranges::count(targets, merge) != 0) return false;
  // SPIRV-Cross leaves out the cases that share the default's block.
  if (std::ranges::all_of(targets, [&](Id target) { return target == targets[0]; }))
    return continues_from_within(cfg, header);
  return cfg[node.merge].reachable && cfg[node.merge].dominator != header;
}

void add_untaken_case(Module& module, Id header) {
  const Id branch = module.terminator(header);
  const Id selection = merge_instruction(module, header);
  std::vector<Id> operands(module[branch].operands.begin(), module[branch].operands.end());
  std::vector<uint32_t> literals(module[branch].literals.begin(), module[branch].literals.end());
  const auto unused_from = [&](uint32_t value) {
    while (std::ranges::count(literals, value) != 0) ++value;
    return value;
  };
  const uint32_t untaken = unused_from(1);

  // Both values lead to the default, so the selector can have one in place of the other.
  Id& selector = operands[0];
  const Id type = module[selector].type;
  if (constant_index(module, selector).value_or(untaken) == untaken) {
    Builder builder(module, selection);
    const Id is_untaken =
        builder.emit(Op::IEqual, bool_type(module), {selector, make_splat(module, type, untaken)});
    selector = builder.emit(Op::Select, type,
                            {is_untaken, make_splat(module, type, unused_from(untaken + 1)), selector});
  }
  literals.push_back(untaken);
  if (module.facts(type).bits == 64) literals.push_back(0);
  operands.push_back(module[selection].operands[0]);
  module.rewrite(branch, Op::Switch, operands, literals);
}

}  // namespace

void guard_switches(std::vector<uint32_t>& words) {
  if (std::ranges::count(instructions_in(words), Op::Switch, opcode_of) == 0) return;
  auto module = read_module(words);
  if (!module) return;
  std::vector<Id> headers;
  for (const Function& function : module->functions) {
    const Cfg cfg(*module, function);
    for (CfgPlace place = 0; place < cfg.size(); ++place) {
      if (needs_guard(*module, cfg, place)) headers.push_back(cfg[place].label);
    }
  }
  for (const Id header : headers) add_untaken_case(*module, header);
  if (!headers.empty()) words = write_module(*module);
}

}  // namespace baker::cross
