// Decides which loops are unrolled. Drivers unroll too, and know their hardware, so a loop is unrolled here
// only where that gains something: the code gets no larger, a branch folds, or a dynamic index becomes
// constant. A hint is followed within a budget, and otherwise stays for the driver.
//
// The size of the copies is predicted from which values are constant in each trip, and which are the same in
// all. The cost is the size of the function times the depth of its loops.
#include "compiler/optimize/unroll_policy.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "compiler/analysis/legality.hpp"
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t max_trips_to_legalize = 4096;
constexpr uint32_t max_trips_hinted = 1024;
constexpr uint32_t max_trips_unhinted = 32;
/// The copies of a loop that a `break` may end keep a branch each, and the later ones may never run.
constexpr int64_t weight_of_early_exit = 16;

struct Loop {
  UnrollPlan plan;
  /// It has an illegal instruction, which may become legal when its counter is constant.
  bool legalizes = false;
  bool is_hinted = false;
  bool is_simple = false;  ///< It has no `continue`, and one exit.

  /// How many copies of the body unrolling makes. If the exit test is at the top, the last copy is only that
  /// test, and does not count.
  uint64_t copies(const Cfg& cfg) const {
    const CfgPlace test = plan.count.test;
    return plan.count.trips + (test == plan.header + 1 && test != cfg.latch(plan.header) ? 0 : 1);
  }
};

/// What unrolling a loop would do. The growth is in instructions.
struct Prediction {
  int64_t growth = 0;
  bool folds_branch = false;
  bool fixes_index = false;  ///< An index into memory other than a local variable becomes constant.
  bool leaves_local_array = false;
  bool copies_invariant_branch = false;
};

std::optional<Loop> examine(PassContext& context, const Cfg& cfg, CfgPlace header) {
  const Module& module = context.module;
  const CfgNode& node = cfg[header];
  const uint32_t hints = hints_of(module, cfg, header);
  Loop loop{.is_hinted = (hints & unroll_hint) != 0};
  loop.legalizes = context.legalizes() && any_instruction(module, cfg, header, node.merge, [&](Id id) {
                     return !violation_by(module, module[id]).empty();
                   });
  if (!cfg[cfg.latch(header)].reachable || ((hints & dont_unroll_hint) != 0 && !loop.legalizes))
    return std::nullopt;

  const Slice<const CfgPlace> continues = cfg.predecessors(node.continue_target);
  // A break cannot leave two switches, as a `continue` from inside one would have to.
  if (std::ranges::any_of(continues, [&](CfgPlace from) {
        return from != header &&
               (cfg.breakable_around(from) != header || cfg[from].heads == Construct::multiway);
      })) {
    return std::nullopt;
  }
  const uint32_t max_trips = loop.legalizes   ? max_trips_to_legalize
                             : loop.is_hinted ? max_trips_hinted
                                              : max_trips_unhinted;
  const std::optional<TripCount> count = count_trips(context, cfg, header, max_trips);
  if (!count || (!loop.legalizes && feeds_invariant_output(module, cfg, header))) return std::nullopt;

  const auto ends_trip = [&](Id target) {
    return target == cfg[node.continue_target].label || target == cfg[node.merge].label;
  };
  const bool falls_into_continue =
      continues.size() == 1 && (continues[0] == header || cfg[continues[0]].parent == header) &&
      std::ranges::all_of(branch_targets(module, cfg[continues[0]].label), ends_trip);
  loop.plan = {header, *count, !falls_into_continue};
  loop.is_simple = falls_into_continue && cfg.predecessors(node.merge).size() == 1;
  return loop;
}

class Policy {
 public:
  Policy(PassContext& context, const Cfg& cfg) : context_(context), module_(context.module), cfg_(cfg) {
    for (CfgPlace place = 0; place < cfg.size(); ++place) {
      if (cfg[place].heads != Construct::loop) continue;
      if (const std::optional<Loop> loop = examine(context, cfg, place)) loops_.emplace(place, *loop);
    }
  }

  std::vector<UnrollPlan> choose() {
    std::vector<UnrollPlan> plans;
    if (loops_.empty()) return plans;
    for (const CfgNode& node : cfg_) {
      sizes_before_.push_back(sizes_before_.back());
      for ([[maybe_unused]] Id id : module_.code(node.label)) ++sizes_before_.back();
    }
    find_counted_values();
    if (context_.options.optimize == Optimize::performance) choose_for_local_arrays();
    for (const auto& [header, loop] : std::views::reverse(loops_)) {
      if (!plans.empty() && cfg_.contains(header, plans.back().header)) continue;
      if (pays(loop)) plans.push_back(loop.plan);
    }
    return plans;
  }

 private:
  /// For a value that is made only of constants and counters: the outermost loop whose counter it needs.
  std::optional<CfgPlace> counted_by(Id value) const {
    if (is_constant(module_, value)) return nowhere;
    const uint32_t level = levels_.get(value);
    return level != 0 ? std::optional(level - 1) : std::nullopt;
  }

  /// It assumes that each phi of a counted loop is a counter, until the phi's next value shows otherwise.
  void find_counted_values() {
    IdSet refuted;
    for (bool again = true; std::exchange(again, false);) {
      std::vector<Id> counters;
      for (const CfgNode& node : cfg_) {
        if (node.loop == nowhere) continue;
        for (Id id : module_.code(node.label)) {
          const std::optional<CfgPlace> level = refuted.contains(id) ? std::nullopt : level_of(id);
          levels_[id] = level && *level != nowhere ? *level + 1 : 0;
          if (level && module_[id].op == Op::Phi) counters.push_back(id);
        }
      }
      for (Id phi : counters) {
        if (!counted_by(incoming_value(module_[phi], cfg_[cfg_.latch(cfg_.place_of(phi))].label)))
          again = refuted.insert(phi);
      }
    }
  }

  std::optional<CfgPlace> level_of(Id id) const {
    const Instruction& instruction = module_[id];
    const CfgPlace place = cfg_.place_of(id);
    if (instruction.op == Op::Phi) {
      if (!loops_.contains(place)) return std::nullopt;
      const std::optional<CfgPlace> first =
          counted_by(incoming_value(instruction, cfg_[cfg_.predecessors(place)[0]].label));
      return first ? std::optional(std::min(*first, place)) : std::nullopt;
    }
    if (!is_movable(class_of(instruction.op))) return std::nullopt;
    CfgPlace level = nowhere;
    for (Id operand : instruction.operands) {
      const std::optional<CfgPlace> each = counted_by(operand);
      if (!each) return std::nullopt;
      level = std::min(level, *each);
    }
    return level;
  }

  bool is_constant_within(CfgPlace header, Id value) const { return counted_by(value).value_or(0) >= header; }

  bool holds_dynamic_loop(CfgPlace header) const {
    for (CfgPlace place = header + 1; place < cfg_[header].merge; ++place) {
      if (cfg_[place].heads == Construct::loop && cfg_[cfg_.latch(place)].reachable &&
          !loops_.contains(place))
        return true;
    }
    return false;
  }

  /// Whether the block ends in a branch that is decided in each copy of the loop.
  bool folds(CfgPlace place, CfgPlace header) const {
    const Instruction& last = module_[module_.terminator(cfg_[place].label)];
    return (last.op == Op::BranchConditional || last.op == Op::Switch) &&
           is_constant_within(header, last.operands[0]);
  }

  bool is_in_smaller_arm(CfgPlace place, CfgPlace branch) const {
    const CfgPlace merge = cfg_[branch].merge;
    const Ids arms = branch_targets(module_, cfg_[branch].label);
    const CfgPlace second = std::max(cfg_.place_of(arms[0]), cfg_.place_of(arms[1]));
    if (second >= merge) return false;
    const bool is_first_smaller = size_of(branch + 1, second) < size_of(second, merge);
    return is_first_smaller == (place < second);
  }

  uint32_t size_of(CfgPlace first, CfgPlace end) const { return sizes_before_[end] - sizes_before_[first]; }

  /// How often a block is left in the copies. A branch that folds is taken to leave its larger arm each time.
  int64_t copies_of(CfgPlace place, CfgPlace header, bool with_inner_loops) const {
    uint64_t copies = 1;
    for (CfgPlace up = place; up != nowhere && up >= header; up = cfg_[up].parent) {
      if (up != place && cfg_[up].heads == Construct::selection && folds(up, header) &&
          is_in_smaller_arm(place, up))
        return 1;
      if ((up == header || with_inner_loops) && loops_.contains(up))
        copies = std::min<uint64_t>(copies * loops_.at(up).copies(cfg_), TypeFacts::many);
    }
    return static_cast<int64_t>(copies);
  }

  Prediction predict(CfgPlace header, bool with_inner_loops) {
    Prediction prediction;
    const auto is_same_in_each_trip = [&](Id value) {
      return invariant_in_.get(value) == header || !cfg_.contains(header, cfg_.place_of(value));
    };
    for (CfgPlace place = header; place < cfg_[header].merge; ++place) {
      const CfgNode& node = cfg_[place];
      const bool is_unrolled = loops_.contains(node.loop) && (node.loop == header || with_inner_loops);
      const bool has_folded = is_unrolled && folds(place, header);
      const int64_t copies = copies_of(place, header, with_inner_loops);
      // A branch on a constant is about to fold anyway.
      prediction.folds_branch |= has_folded && place != loops_.at(node.loop).plan.count.test &&
                                 !is_constant(module_, module_[module_.terminator(node.label)].operands[0]);
      for (Id id : module_.code(node.label)) {
        const Instruction& instruction = module_[id];
        int64_t left = copies;
        if (class_of(instruction.op) == OpClass::control) {
          if (is_unrolled && vanishes(instruction, place, header)) left = 0;
          prediction.copies_invariant_branch |= instruction.op == Op::BranchConditional && !has_folded &&
                                                is_same_in_each_trip(instruction.operands[0]);
        } else if (is_movable(context_.effects.classify(id)) &&
                   std::ranges::all_of(instruction.operands, is_same_in_each_trip)) {
          invariant_in_[id] = header;
          left = 1;
        } else if (is_unrolled && (is_constant_within(header, id) || becomes_register(header, id))) {
          left = 0;
        }
        prediction.growth += left - 1;
        if (is_access_chain(instruction.op)) note_indices(prediction, header, id);
      }
    }
    return prediction;
  }

  /// Of a phi, a merge instruction or a branch: whether it belongs to the loop itself, or to a branch that
  /// folds.
  bool vanishes(const Instruction& control, CfgPlace place, CfgPlace header) const {
    const CfgNode& node = cfg_[place];
    if (place == node.loop) return true;
    if (control.op == Op::Phi) return node.merge_of != nowhere && folds(node.merge_of, header);
    if (control.op == Op::Branch) return node.parent == node.loop || folds(node.parent, header);
    return folds(place, header);
  }

  void note_indices(Prediction& prediction, CfgPlace header, Id chain) const {
    for (Id index : module_[chain].operands.from(1)) {
      if (is_constant(module_, index)) continue;
      if (storage_of(module_, chain) == StorageClass::Function) {
        prediction.leaves_local_array = true;
      } else {
        prediction.fixes_index |= is_constant_within(header, index);
      }
    }
  }

  /// Whether it is an access to a local array that is about to be split.
  bool becomes_register(CfgPlace header, Id id) const {
    const Instruction& instruction = module_[id];
    const Id pointer =
        instruction.op == Op::Load || instruction.op == Op::Store ? instruction.operands[0] : id;
    const Ids operands = module_[pointer].operands;
    return is_access_chain(module_[pointer].op) && splittable_.contains(operands[0]) &&
           std::ranges::all_of(operands.from(1), [&](Id index) { return is_constant_within(header, index); });
  }

  /// An array goes into registers only if every loop that indexes it is unrolled, so all of them are chosen
  /// or none. They are given hints, which also reach the outer loops of a nest in later rounds.
  void choose_for_local_arrays() {
    std::map<Id, std::optional<std::set<CfgPlace>>> nests;
    for (const CfgNode& node : cfg_) {
      for (Id id : module_.code(node.label)) {
        const Instruction& chain = module_[id];
        if (!is_access_chain(chain.op) || storage_of(module_, id) != StorageClass::Function) continue;
        auto& needed = nests.try_emplace(root_of(module_, id), std::in_place).first->second;
        for (Id index : chain.operands.from(1)) {
          const std::optional<CfgPlace> level = counted_by(index);
          if (!level || (*level != nowhere && !cfg_.contains(*level, cfg_.place_of(id)))) needed.reset();
          if (needed && *level != nowhere) needed->insert(*level);
        }
      }
    }
    for (const auto& [variable, needed] : nests) {
      if (!needed || needed->empty() ||
          std::ranges::any_of(*needed, [&](CfgPlace each) { return holds_dynamic_loop(each); }))
        continue;
      splittable_.insert(variable);
    }
    for (const auto& [variable, needed] : nests) {
      if (splittable_.contains(variable)) hint_if_affordable(*needed);
    }
  }

  void hint_if_affordable(const std::set<CfgPlace>& nests) {
    int64_t growth = 0;
    CfgPlace end = 0;
    for (CfgPlace header : nests) {
      if (header < end || loops_.at(header).is_hinted) continue;
      const Prediction prediction = predict(header, true);
      if (prediction.copies_invariant_branch && prediction.growth > 0) return;
      growth += prediction.growth;
      end = cfg_[header].merge;
    }
    if (!context_.growth.take(growth)) return;
    for (auto& [header, loop] : loops_) {
      if (std::ranges::none_of(nests, [&](CfgPlace nest) { return cfg_.contains(nest, header); })) continue;
      hints_of(module_, cfg_, header) |= unroll_hint;
      loop.is_hinted = true;
    }
  }

  bool pays(const Loop& loop) {
    const CfgPlace header = loop.plan.header;
    const uint64_t work = uint64_t{loop.plan.count.trips + 1} * size_of(header, cfg_[header].merge);
    if (work > context_.unroll_budget || (!loop.legalizes && !gains(loop))) return false;
    context_.unroll_budget -= static_cast<uint32_t>(work);
    return true;
  }

  bool gains(const Loop& loop) {
    const CfgPlace header = loop.plan.header;
    const Prediction prediction = predict(header, false);
    if (prediction.growth <= 0) return true;
    if (holds_dynamic_loop(header)) return false;
    if (loop.is_hinted) {
      const bool may_end_early = cfg_.predecessors(cfg_[header].merge).size() > 1 && !prediction.folds_branch;
      return context_.hinted_growth.take(prediction.growth * (may_end_early ? weight_of_early_exit : 1));
    }
    if (context_.options.optimize != Optimize::performance || !loop.is_simple ||
        prediction.copies_invariant_branch)
      return false;
    if (prediction.folds_branch) return context_.growth.take(prediction.growth);
    // A constant index into a buffer saves a driver less than a folded branch does, so it gets half as much.
    return prediction.fixes_index && !prediction.leaves_local_array &&
           context_.growth.take(2 * prediction.growth);
  }

  PassContext& context_;
  Module& module_;
  const Cfg& cfg_;
  std::map<CfgPlace, Loop> loops_;  ///< Those that can be unrolled, by header.
  IdMap<uint32_t> levels_;          ///< What `counted_by` gives, plus one.
  /// For a loop-invariant value inside a loop, that loop's header.
  IdMap<CfgPlace> invariant_in_;
  std::vector<uint32_t> sizes_before_{0};  ///< By place, the instructions in all earlier blocks.
  IdSet splittable_;                       ///< Local variables whose indices are all made of counters.
};

}  // namespace

std::vector<UnrollPlan> choose_loops_to_unroll(PassContext& context, const Cfg& cfg) {
  return Policy(context, cfg).choose();
}

}  // namespace baker::ir
