// Hoists a branch whose condition is the same in every trip out of its loop, which is copied for each
// outcome. The rest of the loop's body is duplicated, and counts against the growth budget.
//
// The invocations that take different copies no longer run the loop together. So unless the condition is
// uniform, the loop may hold nothing convergent or opaque. Each loop that is unswitched costs a pass over the
// function.
#include <algorithm>

#include "compiler/analysis/uniformity.hpp"
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/clone.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/optimize/loop_facts.hpp"

namespace baker::ir {
namespace {

constexpr size_t max_hoisted = 8;
constexpr size_t max_loops_in_one_run = 8;
constexpr uint32_t max_trips_counted = 1024;

struct Unswitch {
  Id before = Id::none;  ///< The block that leads into the loop.
  Id header = Id::none;
  Id merge = Id::none;
  Id condition = Id::none;
  std::vector<Id> hoisted;  ///< What the condition is computed by within the loop, each after its operands.
};

class Chooser {
 public:
  Chooser(PassContext& context, const Function& function)
      : context_(context), module_(context.module), cfg_(module_, function) {}

  std::optional<Unswitch> choose() {
    for (CfgPlace place = 0; place < cfg_.size(); ++place) {
      const CfgNode& node = cfg_[place];
      if (node.heads != Construct::selection || node.loop == nowhere || node.parent != node.loop ||
          node.in_continue)
        continue;
      const CfgNode& loop = cfg_[node.loop];
      const Id condition = module_[module_.terminator(node.label)].operands[0];
      Unswitch plan{cfg_[cfg_.predecessors(node.loop)[0]].label, loop.label, cfg_[loop.merge].label,
                    condition};
      if (is_constant(module_, condition) || !gather(condition, node.loop, plan.hoisted)) continue;
      if (may_hoist(plan, place) && may_copy(node.loop, condition) && context_.growth.take(growth_of(place)))
        return plan;
    }
    return std::nullopt;
  }

 private:
  /// Returns false if the value may differ between trips.
  bool gather(Id value, CfgPlace loop, std::vector<Id>& hoisted, size_t depth = 0) const {
    if (!cfg_.contains(loop, cfg_.place_of(value)) || std::ranges::count(hoisted, value) != 0) return true;
    if (depth == max_hoisted || !is_movable(context_.effects.classify(value))) return false;
    for (Id operand : module_[value].operands) {
      if (!gather(operand, loop, hoisted, depth + 1)) return false;
    }
    hoisted.push_back(value);
    return hoisted.size() <= max_hoisted;
  }

  /// A guarded instruction, such as a load from a uniform block, moves only if the first trip is sure to run
  /// it.
  bool may_hoist(const Unswitch& plan, CfgPlace branch) const {
    if (std::ranges::all_of(plan.hoisted,
                            [&](Id id) { return context_.effects.classify(id) == OpClass::pure; }))
      return true;
    const CfgPlace header = cfg_[branch].loop;
    const std::optional<TripCount> count = count_trips(context_, cfg_, header, max_trips_counted);
    if (!count || count->trips == 0) return false;
    for (CfgPlace place = header; place < branch; ++place) {
      if (place != count->test && module_[module_.terminator(cfg_[place].label)].op != Op::Branch)
        return false;
    }
    return true;
  }

  bool may_copy(CfgPlace header, Id condition) const {
    const CfgPlace merge = cfg_[header].merge;
    if (!cfg_[merge].reachable || cfg_[merge].continue_of != nowhere || !cfg_[cfg_.latch(header)].reachable ||
        feeds_invariant_output(module_, cfg_, header))
      return false;
    const auto is_convergent = [&](Id id) { return may_be_convergent(context_.effects.classify(id)); };
    if (!is_uniform(module_, context_.effects, condition) &&
        any_instruction(module_, cfg_, header, merge, is_convergent))
      return false;
    return !any_instruction(module_, cfg_, merge, cfg_.size(), [&](Id id) {
      return std::ranges::any_of(module_[id].operands, [&](Id operand) {
        return cfg_.contains(header, cfg_.place_of(operand)) && !can_spill(context_, operand);
      });
    });
  }

  /// A copy that has only its counter left is removed as dead code.
  int64_t growth_of(CfgPlace branch) const {
    const CfgPlace header = cfg_[branch].loop;
    const CfgPlace merge = cfg_[branch].merge;
    int64_t shared = 0;
    bool has_shared_work = false;
    for (CfgPlace place = header; place < cfg_[header].merge; place = place == branch ? merge : place + 1) {
      for (Id id : module_.code(cfg_[place].label)) {
        const Instruction& instruction = module_[id];
        const OpClass kind = context_.effects.classify(id);
        const bool counts_trips = instruction.op == Op::IAdd || instruction.op == Op::ISub ||
                                  module_.facts(instruction.type).scalar == Scalar::boolean;
        has_shared_work |= kind != OpClass::control && !counts_trips && (!is_movable(kind) || place > branch);
        ++shared;
      }
    }
    const bool has_one_arm =
        std::ranges::count(branch_targets(module_, cfg_[branch].label), cfg_[merge].label) != 0;
    return has_one_arm && !has_shared_work ? 0 : shared;
  }

  PassContext& context_;
  Module& module_;
  const Cfg cfg_;
};

void unswitch(PassContext& context, Function& function, const Unswitch& plan) {
  Module& module = context.module;
  // Each copy has its own merge block, and both lead to what was in the old one.
  const Id rest = split_block(module, function, first_after_phis(module, plan.merge));
  Builder(module, plan.merge).branch(rest);

  const Id test = append_block(module, function);
  for (Id id : plan.hoisted) {
    module.unlink(id);
    module.insert(id, test);
  }
  Builder(module, test).branch(plan.header);
  retarget(module, plan.before, plan.header, test);
  rename_predecessor(module, plan.header, plan.before, test);

  const Cfg cfg(module, function);
  const CfgPlace first = cfg.place_of(plan.header);
  const CfgPlace last = cfg.place_of(plan.merge);
  spill_values(context, function, cfg, [&](CfgPlace definition, CfgPlace use) {
    return definition >= first && definition <= last && use > last;
  });
  const std::vector<Id> original = cfg.labels(first, last + 1);
  Cloner cloner(module);
  const std::vector<Id> copy = cloner.clone_blocks(original);
  function.blocks.insert(function.blocks.end(), copy.begin(), copy.end());

  const auto specialize = [&](Ids blocks, bool outcome) {
    for (Id block : blocks) {
      for (Id id : module.code(block))
        std::ranges::replace(module[id].operands, plan.condition, make_bool(module, outcome));
    }
    const Id preheader = append_block(module, function);
    Builder(module, preheader).branch(blocks[0]);
    rename_predecessor(module, blocks[0], test, preheader);
    return preheader;
  };
  const Id yes = specialize(original, true);
  const Id no = specialize(copy, false);
  module.erase(module.terminator(test));
  Builder builder(module, test);
  builder.selection_merge(rest);
  builder.branch_if(plan.condition, yes, no);
  remove_unreachable_blocks(module, function);
}

}  // namespace

bool unswitch_loops(PassContext& context, Function& function) {
  if (context.options.optimize != Optimize::performance) return false;
  size_t count = 0;
  for (; count < max_loops_in_one_run; ++count) {
    const std::optional<Unswitch> plan = Chooser(context, function).choose();
    if (!plan) break;
    unswitch(context, function, *plan);
  }
  return count != 0;
}

}  // namespace baker::ir
