// Folds branches on constants, takes apart constructs that have one path left, and joins blocks.
//
// A merge block or continue target is joined to its predecessor only once its construct is gone, so no code
// moves to where other invocations would run it.
#include <algorithm>

#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

class ControlFlow {
 public:
  ControlFlow(Module& module, Function& function)
      : module_(module), function_(function), cfg_(module, function) {}

  /// Runs only the first step that finds something, since a change invalidates the CFG for the others.
  bool remove_edges() {
    bool changed = false;
    for (CfgPlace place = 0; place < cfg_.size(); ++place) changed |= fold_branch(place);
    if (changed) return true;
    for (CfgPlace place = 0; place < cfg_.size(); ++place) changed |= dissolve(place);
    if (changed) return true;
    for (CfgPlace place = 0; place < cfg_.size(); ++place) changed |= skip_empty_arm(place);
    return changed;
  }

  bool join_blocks() {
    bool changed = false;
    for (const CfgNode& node : cfg_) {
      while (module_[node.label].op == Op::Label && node.reachable && ends_in_plain_branch(node.label)) {
        const CfgPlace next = cfg_.place_of(branch_targets(module_, node.label)[0]);
        if (!is_ordinary(next)) break;
        absorb_block(module_, node.label, cfg_[next].label);
        changed = true;
      }
    }
    std::erase_if(function_.blocks, [&](Id block) { return module_[block].op == Op::Nop; });
    return changed;
  }

 private:
  Instruction& terminator(CfgPlace place) const { return module_[module_.terminator(cfg_[place].label)]; }

  bool ends_in_plain_branch(Id block) const {
    return module_[module_.terminator(block)].op == Op::Branch &&
           merge_instruction(module_, block) == Id::none;
  }

  /// One predecessor, and no part in a construct.
  bool is_ordinary(CfgPlace place) const {
    return cfg_.predecessors(place).size() == 1 && cfg_[place].merge_of == nowhere &&
           cfg_[place].continue_of == nowhere;
  }

  /// Whether `target` is reached by at most one plain branch, from the top level of the construct.
  bool has_only_natural_entry(CfgPlace header, CfgPlace target) const {
    const Slice<const CfgPlace> sources = cfg_.predecessors(target);
    return sources.empty() ||
           (sources.size() == 1 && (sources[0] == header || (cfg_[sources[0]].parent == header &&
                                                             terminator(sources[0]).op == Op::Branch)));
  }

  bool drop_negation(Instruction& branch) const {
    if (branch.op != Op::BranchConditional) return false;
    const Instruction& condition = module_[module_.resolve(branch.operands[0])];
    if (condition.op != Op::LogicalNot) return false;
    swap_targets(branch, module_.resolve(condition.operands[0]));
    return true;
  }

  bool fold_branch(CfgPlace place) {
    const CfgNode& node = cfg_[place];
    if (drop_negation(terminator(place))) return true;
    const Id taken = taken_target(
        module_, node.label, terminator(place).operands.empty() ? Id::none : terminator(place).operands[0]);
    if (taken == Id::none || terminator(place).op == Op::Branch) return false;
    if (node.heads == Construct::multiway) {  // It stays, for its breaks.
      if (terminator(place).operands.size() == 2 && is_constant(module_, terminator(place).operands[0]))
        return false;
      module_.rewrite(module_.terminator(node.label), Op::Switch, {make_int(module_, 0), taken});
      return true;
    }
    if (node.heads == Construct::selection && has_conditional_exit(place)) return false;
    if (node.loop != nowhere && cfg_.latch(node.loop) == place && taken != cfg_[node.loop].label)
      return cut_back_edge(place);
    end_with_branch(module_, node.label, taken);
    return true;
  }

  /// Such an exit is valid only while the selection's merge instruction stands.
  bool has_conditional_exit(CfgPlace header) const {
    return std::ranges::any_of(cfg_.predecessors(cfg_[header].merge), [&](CfgPlace source) {
      return source != header && terminator(source).op != Op::Branch;
    });
  }

  /// `do {...} while (false)`. A loop must have a back edge, so it gets one that cannot run.
  bool cut_back_edge(CfgPlace latch) {
    const CfgPlace header = cfg_[latch].loop;
    if (!has_only_natural_entry(header, cfg_[header].continue_target)) return false;
    const Id stub = append_block(module_, function_);
    Builder(module_, stub).branch(cfg_[header].label);
    module_[merge_instruction(module_, cfg_[header].label)].operands[1] = stub;
    end_with_branch(module_, cfg_[latch].label, cfg_[cfg_[header].merge].label);
    return true;
  }

  /// A switch with no cases, or a loop that never repeats, is needed only if something breaks out of it.
  bool dissolve(CfgPlace place) {
    const CfgNode& node = cfg_[place];
    const bool has_one_path =
        node.heads == Construct::loop
            ? !cfg_[node.continue_target].reachable && cfg_.predecessors(node.continue_target).empty()
            : node.heads == Construct::multiway && terminator(place).operands.size() == 2;
    if (!has_one_path || !has_only_natural_entry(place, node.merge)) return false;
    end_with_branch(module_, node.label, branch_targets(module_, node.label)[0]);
    return true;
  }

  /// Makes an `if` branch directly to the target of an empty arm. That is its own merge block or, for `if (c)
  /// break;` and `if (c) continue;`, a block that needs no selection construct.
  bool skip_empty_arm(CfgPlace place) {
    const CfgNode& node = cfg_[place];
    if (node.heads != Construct::selection) return false;
    const Id merge = cfg_[node.merge].label;
    const Slice<Id> arms = branch_targets(module_, node.label);
    for (uint32_t side = 0; side < 2; ++side) {
      const Instruction& only = module_[module_[arms[side]].next];
      if (only.op != Op::Branch || !is_ordinary(cfg_.place_of(arms[side]))) continue;
      const Id target = only.operands[0];
      const bool other_is_merge = arms[1 - side] == merge;
      if (other_is_merge ? !leaves_iteration(place, target) : target != merge) continue;
      rename_predecessor(module_, target, arms[side], node.label);
      arms[side] = target;
      if (other_is_merge) module_.erase(merge_instruction(module_, node.label));
      return true;
    }
    return false;
  }

  bool leaves_iteration(CfgPlace place, Id target) const {
    if (cfg_[place].loop == nowhere) return false;
    const CfgNode& loop = cfg_[cfg_[place].loop];
    return place < loop.continue_target &&
           (target == cfg_[loop.merge].label || target == cfg_[loop.continue_target].label);
  }

  Module& module_;
  Function& function_;
  const Cfg cfg_;
};

}  // namespace

bool simplify_control_flow(PassContext& context, Function& function) {
  Module& module = context.module;
  if (function.blocks.size() == 1) return false;
  bool changed = false;
  for (bool again = true; again; changed |= again) {
    ControlFlow flow(module, function);
    again = flow.remove_edges();
    if (again) {
      remove_unreachable_blocks(module, function);
    } else {
      again = flow.join_blocks();
    }
  }
  if (changed) module.resolve_operands(function);
  return changed;
}

}  // namespace baker::ir
