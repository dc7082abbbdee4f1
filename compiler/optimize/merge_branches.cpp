// Removes tests of a condition that has been tested just before.
//
// Within an arm of `if (c)`, a further branch on c is decided. And `if (c) A else B; if (c) C else D`
// becomes `if (c) { A; C } else { B; D }`, in which the same invocations run each part as before. The code
// between the two branches is hoisted above the first. Up to `max_copied` instructions that cannot move are
// copied into both arms. One run is linear, and halves the length of a chain of such branches.
#include <algorithm>

#include "compiler/analysis/uniformity.hpp"
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/clone.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/comparisons.hpp"
#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

constexpr size_t max_copied = 2;

Id condition_of(const Module& module, const CfgNode& node) {
  const Instruction& last = module[module.terminator(node.label)];
  return last.op == Op::BranchConditional && last.operands[1] != last.operands[2] ? last.operands[0]
                                                                                  : Id::none;
}

/// The simplifier has turned `!(a < b)` into `a >= b`. If the branch before tests `a < b`, this makes the
/// second test it too, and swaps its targets.
bool align_opposite_tests(Module& module, const Cfg& cfg) {
  bool changed = false;
  for (const CfgNode& node : cfg) {
    if (node.heads != Construct::selection || cfg[node.merge].heads != Construct::selection) continue;
    const Id condition = condition_of(module, node);
    Instruction& next = module[module.terminator(cfg[node.merge].label)];
    if (!comparisons::are_opposite(module[condition], module[next.operands[0]])) continue;
    swap_targets(next, condition);
    changed = true;
  }
  return changed;
}

bool decide_repeated_tests(Module& module, const Cfg& cfg) {
  IdMap<Id> tested_in;  // By condition, the latest block that has branched on it.
  const auto decide = [&](Id& condition, CfgPlace place) {
    const Id header = tested_in.get(condition);
    if (header == Id::none) return false;
    for (const bool outcome : {true, false}) {
      const CfgPlace arm = cfg.place_of(branch_targets(module, header)[outcome ? 0 : 1]);
      if (cfg.predecessors(arm).size() != 1 || !cfg.dominates(arm, place)) continue;
      condition = make_bool(module, outcome);
      return true;
    }
    return false;
  };
  bool changed = false;
  for (CfgPlace place = 0; place < cfg.size(); ++place) {
    const CfgNode& node = cfg[place];
    if (condition_of(module, node) == Id::none) continue;
    Id& condition = module[module.terminator(node.label)].operands[0];
    if (is_constant(module, condition)) continue;
    if (decide(condition, place)) {
      changed = true;
    } else {
      tested_in[condition] = node.label;
    }
  }
  return changed;
}

struct BranchPair {
  CfgPlace first = nowhere;  ///< Its merge block is the header of the second.
  std::vector<Id> hoisted;
};

class Merger {
 public:
  Merger(PassContext& context, Function& function, const Cfg& cfg)
      : context_(context), module_(context.module), function_(function), cfg_(cfg) {}

  bool run() {
    std::vector<BranchPair> pairs;
    std::vector<bool> is_between(cfg_.size());
    for (CfgPlace place = 0; place < cfg_.size(); ++place) {
      BranchPair pair{place};
      if (!repeats_test(place) || !plan_code_between(pair)) continue;
      is_between[cfg_[place].merge] = true;
      pairs.push_back(std::move(pair));
      place = cfg_[cfg_[place].merge].merge - 1;
    }
    if (pairs.empty()) return false;
    for (const BranchPair& pair : pairs) {
      for (Id id : pair.hoisted) {
        module_.unlink(id);
        module_.insert(id, end_of_body(module_, cfg_[pair.first].label));
      }
    }
    spill_values(context_, function_, cfg_, [&](CfgPlace definition, CfgPlace use) {
      return is_between[definition] && use != definition;
    });
    Cloner cloner(module_);
    for (const BranchPair& pair : pairs) join(pair.first, cloner);
    remove_unreachable_blocks(module_, function_);
    return true;
  }

 private:
  bool repeats_test(CfgPlace first) const {
    const CfgNode& node = cfg_[first];
    if (node.heads != Construct::selection) return false;
    const CfgNode& second = cfg_[node.merge];
    const Id condition = condition_of(module_, node);
    if (second.heads != Construct::selection || condition == Id::none ||
        condition != condition_of(module_, second) || is_constant(module_, condition) ||
        second.continue_of != nowhere || !has_two_plain_arms(first))
      return false;
    // A derivative in the second would see values that its neighbours in the other arm have not computed yet.
    return is_uniform(module_, context_.effects, condition) ||
           !any_instruction(module_, cfg_, node.merge, second.merge,
                            [&](Id id) { return may_be_convergent(context_.effects.classify(id)); });
  }

  /// Both arms end in the merge block, and nothing else leaves them.
  bool has_two_plain_arms(CfgPlace header) const {
    const CfgPlace merge = cfg_[header].merge;
    for (CfgPlace place = header; place < merge; ++place) {
      const Ids targets = branch_targets(module_, cfg_[place].label);
      const auto leaves = [&](Id target) {
        const CfgPlace to = cfg_.place_of(target);
        return to == merge ? place != header && targets.size() != 1 : !cfg_.contains(header, to);
      };
      if (targets.empty() || std::ranges::any_of(targets, leaves)) return false;
    }
    const Slice<const CfgPlace> sources = cfg_.predecessors(merge);
    return sources.size() == 2 &&
           is_taken_if_true(header, sources[0]) != is_taken_if_true(header, sources[1]) &&
           std::ranges::all_of(branch_targets(module_, cfg_[header].label), [&](Id arm) {
             return cfg_.place_of(arm) == merge || cfg_.predecessors(cfg_.place_of(arm)).size() == 1;
           });
  }

  /// `source` is a predecessor of the merge block.
  bool is_taken_if_true(CfgPlace header, CfgPlace source) const {
    const CfgPlace arm = cfg_.place_of(branch_targets(module_, cfg_[header].label)[0]);
    return source == header ? arm == cfg_[header].merge
                            : arm != cfg_[header].merge && cfg_.dominates(arm, source);
  }

  bool plan_code_between(BranchPair& pair) {
    const Id block = cfg_[cfg_[pair.first].merge].label;
    size_t copied = 0;
    for (Id id : CodeRange(module_, module_[block].next, end_of_body(module_, block))) {
      const Instruction& instruction = module_[id];
      const OpClass kind = context_.effects.classify(id);
      const bool is_independent =
          std::ranges::none_of(instruction.operands, [&](Id each) { return staying_.contains(each); });
      if (is_movable(kind) && is_independent) {
        pair.hoisted.push_back(id);
        continue;
      }
      staying_.insert(id);
      copied += instruction.op == Op::Phi ? 0 : 1;
      if (copied > max_copied || may_be_convergent(kind) || instruction.flags.invariant ||
          !module_.facts(instruction.type).is_plain())
        return false;
    }
    return true;
  }

  /// The block between the two branches joins their true arms, and a copy of it joins their false arms.
  void join(CfgPlace first, Cloner& cloner) {
    const CfgPlace between = cfg_[first].merge;
    const Id yes = cfg_[between].label;
    const Slice<const CfgPlace> sources = cfg_.predecessors(between);
    const Id false_end = cfg_[sources[is_taken_if_true(first, sources[0]) ? 1 : 0]].label;
    const Id true_arm = branch_targets(module_, yes)[0];
    const Id false_arm = branch_targets(module_, yes)[1];
    module_[merge_instruction(module_, cfg_[first].label)].operands[0] = cfg_[cfg_[between].merge].label;

    cloner.reset();
    const Id no = function_.blocks.emplace_back(cloner.clone_blocks({yes})[0]);
    end_with_branch(module_, yes, true_arm);
    end_with_branch(module_, no, false_arm);
    retarget(module_, false_end, yes, no);
    for (Id phi : phis(module_, false_arm)) {
      const Slice<Id> pairs = module_[phi].operands;
      for (uint32_t pair = 0; pair < pairs.size(); pair += 2) {
        if (pairs[pair + 1] != yes) continue;
        pairs[pair] = cloner(pairs[pair]);
        pairs[pair + 1] = no;
      }
    }
  }

  PassContext& context_;
  Module& module_;
  Function& function_;
  const Cfg& cfg_;
  IdSet staying_;
};

}  // namespace

bool merge_branches(PassContext& context, Function& function) {
  if (function.blocks.size() == 1) return false;
  const Cfg cfg(context.module, function);
  const bool has_aligned = align_opposite_tests(context.module, cfg);
  return decide_repeated_tests(context.module, cfg) || Merger(context, function, cfg).run() || has_aligned;
}

}  // namespace baker::ir
