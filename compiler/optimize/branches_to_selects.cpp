// Replaces an `if` whose arms are cheap, and safe to run either way, with selects. A Flatten hint raises the
// limit on cost, and DontFlatten keeps the branch.
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

// In scalar operations. Above the usual limit, AMD's compiler made more instructions than with the branch.
constexpr uint32_t usual_limit = 4;
constexpr uint32_t hinted_limit = 256;
constexpr uint32_t unaffordable = TypeFacts::many;

constexpr uint32_t flatten = 0x1;
constexpr uint32_t dont_flatten = 0x2;

uint32_t cost_of(const PassContext& context, Id id) {
  const Instruction& instruction = context.module[id];
  if (context.effects.classify(id) != OpClass::pure) return unaffordable;
  if (is_free(instruction.op) || is_access_chain(instruction.op)) return 0;
  if (instruction.op == Op::FNegate || instruction.op == Op::GlslFAbs)
    return 0;  // GPUs do these to an operand.
  const bool is_long = !is_componentwise(instruction.op) ||
                       (instruction.op >= Op::GlslSin && instruction.op <= Op::GlslInverseSqrt);
  return context.module.facts(instruction.type).scalars * (is_long ? 4 : 1);
}

bool is_worth_flattening(const PassContext& context, const Cfg& cfg, Id header, Id merge) {
  const Module& module = context.module;
  const uint32_t hints = module[merge_instruction(module, header)].literals[0];
  const Ids arms = branch_targets(module, header);
  if ((hints & dont_flatten) != 0 || arms[0] == arms[1]) return false;
  uint64_t cost = 0;
  for (Id arm : arms) {
    if (arm == merge) continue;
    const Instruction& last = module[module.terminator(arm)];
    if (last.op != Op::Branch || last.operands[0] != merge || cfg.predecessors(cfg.place_of(arm)).size() != 1)
      return false;
    for (Id id : CodeRange(module, module[arm].next, module.terminator(arm))) cost += cost_of(context, id);
  }
  for (Id phi : phis(module, merge)) {
    const TypeFacts facts = module.facts_of_value(phi);
    if (facts.components == 0 || !facts.is_plain() || module[phi].flags.invariant) return false;
  }
  return cost <= ((hints & flatten) != 0 ? hinted_limit : usual_limit);
}

void flatten_selection(Module& module, Id header, Id merge) {
  const Id selection_merge = merge_instruction(module, header);
  const Ids branch = module[module.terminator(header)].operands;
  for (Id arm : branch.from(1)) {
    if (arm == merge) continue;
    for (Id id : CodeRange(module, module[arm].next, module.terminator(arm))) {
      module.unlink(id);
      module.insert(id, selection_merge);
    }
    module[arm].op = Op::Nop;
  }
  Builder builder(module, selection_merge);
  for (Id id : phis(module, merge)) {
    const auto value_from = [&](Id arm) { return incoming_value(module[id], arm == merge ? header : arm); };
    const bool needs_components = module.version < spirv_version(1, 4);
    const Id condition =
        builder.splat(branch[0], needs_components ? module.facts_of_value(id).components : 1);
    module.rewrite(id, Op::Select, {condition, value_from(branch[1]), value_from(branch[2])});
    module[id].location = builder.location;
    module.unlink(id);
    module.insert(id, selection_merge);
  }
  module.erase(selection_merge);
  absorb_block(module, header, merge);
}

}  // namespace

bool branches_to_selects(PassContext& context, Function& function) {
  Module& module = context.module;
  const Cfg cfg(module, function);
  // Blocks are joined on the way, so a header is found again by its branch.
  std::vector<Id> branches;
  for (const CfgNode& node : cfg) branches.push_back(module.terminator(node.label));
  bool changed = false;
  // Selections are visited by their merge blocks, which puts inner ones first.
  for (CfgPlace place = 0; place < cfg.size(); ++place) {
    const CfgNode& merge = cfg[place];
    if (merge.merge_of == nowhere || cfg[merge.merge_of].heads != Construct::selection ||
        merge.continue_of != nowhere || cfg.predecessors(place).size() != 2) {
      continue;
    }
    const Id header = module[branches[merge.merge_of]].block;
    if (!is_worth_flattening(context, cfg, header, merge.label)) continue;
    flatten_selection(module, header, merge.label);
    changed = true;
  }
  std::erase_if(function.blocks, [&](Id block) { return module[block].op == Op::Nop; });
  return changed;
}

}  // namespace baker::ir
