// Replaces a loop whose trip count is known with a copy of its body for each trip.
//
// The copies stay inside a loop that never repeats, so that a break still has somewhere to go, and a copy
// with a `continue` gets a region of its own to break out of. `simplify_control_flow` removes those that are
// not needed. One run takes loops that do not nest, inner ones first; unroll_policy.cpp chooses them.
#include <algorithm>

#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/clone.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/optimize/unroll_policy.hpp"

namespace baker::ir {
namespace {

/// A value that is used after its loop is spilled to a variable. A loop stays if such a value can be neither
/// stored nor rematerialized.
void drop_loops_that_leak_pointers(const PassContext& context, const Function& function, const Cfg& cfg,
                                   std::vector<UnrollPlan>& plans, std::vector<CfgPlace>& unrolled_around) {
  const Module& module = context.module;
  for_each_instruction(module, function, [&](Id id, const Instruction& user) {
    for (Id operand : user.operands) {
      if (cfg.place_of(operand) == nowhere) continue;
      const CfgPlace loop = unrolled_around[cfg.place_of(operand)];
      if (loop == nowhere || cfg.contains(loop, cfg.place_of(id)) || can_spill(context, operand)) continue;
      std::fill(unrolled_around.begin() + loop, unrolled_around.begin() + cfg[loop].merge, nowhere);
    }
  });
  std::erase_if(plans, [&](const UnrollPlan& plan) { return unrolled_around[plan.header] == nowhere; });
}

class Unroller {
 public:
  Unroller(Module& module, Function& function, const Cfg& cfg, Cloner& cloner, const UnrollPlan& plan)
      : module_(module),
        function_(function),
        cfg_(cfg),
        cloner_(cloner),
        plan_(plan),
        loop_(cfg[plan.header]) {}

  void run() {
    const Id merge = cfg_[loop_.merge].label;
    for (Id phi : phis(module_, loop_.label)) {
      carried_.push_back({phi, incoming_value(module_[phi], cfg_[cfg_.predecessors(plan_.header)[0]].label)});
    }
    for (Id phi : phis(module_, merge)) results_.push_back({phi, {}});
    const Id first = append_block(module_, function_);
    Id start = first;
    for (uint32_t trip = 0; trip <= plan_.count.trips; ++trip)
      start = copy_trip(start, trip == plan_.count.trips);
    Builder(module_, start).branch(merge);  // It cannot run: the last copy's test leaves first.
    for (const auto& [phi, pairs] : results_) module_.set_operands(phi, pairs);

    for (const Carried& each : carried_) module_.erase(each.phi);
    const Id stub = append_block(module_, function_);
    Builder(module_, stub).branch(loop_.label);
    module_.rewrite(merge_instruction(module_, loop_.label), Op::LoopMerge, {merge, stub}, {0});
    module_.rewrite(module_.terminator(loop_.label), Op::Branch, {first});
  }

 private:
  /// Fills the empty block `start`, and returns the one for the next trip.
  Id copy_trip(Id start, bool is_last) {
    cloner_.reset();
    cloner_.substitute(loop_.label, start);
    for (const Carried& each : carried_) cloner_.substitute(each.phi, each.value);
    const std::vector<Id> blocks = cloner_.clone_blocks(cfg_.labels(plan_.header + 1, loop_.merge));
    function_.blocks.insert(function_.blocks.end(), blocks.begin(), blocks.end());

    Builder builder(module_, start);
    const Id body = cloner_(branch_targets(module_, loop_.label)[0]);
    plan_.has_continue ? builder.breakable_region(body, copy_of(loop_.continue_target))
                       : builder.branch(body);
    const Id next = append_block(module_, function_);
    retarget(module_, copy_of(cfg_.latch(plan_.header)), start, next);
    const Slice<Id> test = module_[module_.terminator(copy_of(plan_.count.test))].operands;
    test[0] = make_bool(module_, (test[1] == cfg_[loop_.merge].label) == is_last);

    for (auto& [phi, pairs] : results_) {
      for (Id operand : module_[phi].operands) pairs.push_back(cloner_(operand));
    }
    const Id latch = cfg_[cfg_.latch(plan_.header)].label;
    for (Carried& each : carried_) each.value = cloner_(incoming_value(module_[each.phi], latch));
    return next;
  }

  Id copy_of(CfgPlace place) const { return cloner_(cfg_[place].label); }

  struct Carried {
    Id phi;
    Id value;  ///< In the trip that is being copied.
  };

  Module& module_;
  Function& function_;
  const Cfg& cfg_;
  Cloner& cloner_;
  const UnrollPlan& plan_;
  const CfgNode& loop_;
  std::vector<Carried> carried_;
  std::vector<std::pair<Id, std::vector<Id>>> results_;  ///< The merge block's phis and their new operands.
};

}  // namespace

bool unroll_loops(PassContext& context, Function& function) {
  Module& module = context.module;
  const Cfg cfg(module, function);
  std::vector<UnrollPlan> plans = choose_loops_to_unroll(context, cfg);
  if (plans.empty()) return false;
  std::vector<CfgPlace> unrolled_around(cfg.size(), nowhere);
  for (const UnrollPlan& plan : plans)
    std::fill(unrolled_around.begin() + plan.header, unrolled_around.begin() + cfg[plan.header].merge,
              plan.header);
  drop_loops_that_leak_pointers(context, function, cfg, plans, unrolled_around);
  if (plans.empty()) return false;
  spill_values(context, function, cfg, [&](CfgPlace definition, CfgPlace use) {
    return unrolled_around[definition] != nowhere && unrolled_around[definition] != unrolled_around[use];
  });
  Cloner cloner(module);
  for (const UnrollPlan& plan : plans) Unroller(module, function, cfg, cloner, plan).run();
  remove_unreachable_blocks(module, function);
  return true;
}

}  // namespace baker::ir
