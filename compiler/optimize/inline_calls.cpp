// Replaces calls with the bodies of their functions, and drops the functions that nothing needs.
//
// What to inline is decided from the callees up, and done from the callers down. So each instruction is moved
// or copied straight to where it ends up, and the time is linear in the result. A function's last call takes
// its blocks instead of a copy.
//
// Copies come out of a budget: a tree of calls can stand for more code than any driver could take.
// Legalization ignores the limits, -Os and DontInline for the functions that are valid only when inlined.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/calls.hpp"
#include "compiler/analysis/legality.hpp"
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/clone.hpp"
#include "compiler/ir/constants.hpp"

#include "compiler/optimize/edits.hpp"
#include "compiler/optimize/single_exit.hpp"

namespace baker::ir {
namespace {

// In instructions, before they are optimized.
constexpr uint64_t min_budget = 30'000;
constexpr uint64_t budget_for_each_instruction = 8;
constexpr uint64_t worth_of_a_call = 24;  // What is saved on average when arguments need no variables.

constexpr uint64_t max_ids_to_legalize = 2'000'000;  // Half of SPIR-V's limit.

/// Validators and drivers take far more than linear time in the depth of nested constructs.
constexpr uint32_t max_depth = 48;

struct Call {
  Id id = Id::none;
  uint32_t depth = 0;  ///< The number of constructs around it.
};

struct Callee {
  Function* function = nullptr;
  uint32_t references = 0;
  bool inlines = false;
  bool is_required = false;  ///< It is valid only when inlined.
  bool gets_illegal_call = false;
  bool terminates = false;  ///< Holds a discard or its like, which may not stand in a continue construct.
  uint64_t size = 0;        ///< In instructions, once its own calls are inlined.
  std::vector<Call> calls;  ///< Those that are to be inlined, in order.
};

void keep_reachable_functions(Module& module) {
  std::vector<Function> kept;
  for (size_t position : callees_first(module)) kept.push_back(std::move(module.functions[position]));
  module.functions = std::move(kept);
}

class Inliner {
 public:
  enum class Scope : bool { all, required_only };

  Inliner(PassContext& context, Scope scope)
      : context_(context), module_(context.module), scope_(scope), cloner_(module_) {}

  bool run() {
    const size_t function_count = module_.functions.size();
    keep_reachable_functions(module_);
    count_references();
    for (Function& function : module_.functions) {
      Callee& callee = callees_[function.id];
      find_calls(callee);
      decide(callee);
    }
    for (Function& function : std::views::reverse(module_.functions)) {
      if (callees_[function.id].references != 0) inline_into(function);
    }
    if (changed_) tidy_functions();
    return changed_ || module_.functions.size() != function_count;
  }

 private:
  void tidy_functions() {
    std::erase_if(module_.functions,
                  [&](const Function& function) { return callees_[function.id].references == 0; });
    for (Function& function : module_.functions) {
      if (function.blocks.size() > 1) remove_unreachable_blocks(module_, function);
      module_.resolve_operands(function);
    }
    if (module_.functions.size() > 1) keep_reachable_functions(module_);
  }

  void count_references() {
    for (Function& function : module_.functions) {
      callees_[function.id] = {&function,
                               module_.is_decorated(function.id, Decoration::LinkageAttributes) ? 1u : 0u};
    }
    for (const EntryPoint& entry : module_.entry_points) ++callees_[entry.function].references;
    for (const Function& function : module_.functions) {
      for_each_instruction(module_, function, [&](Id, const Instruction& instruction) {
        budget_ += budget_for_each_instruction;
        if (context_.legalizes() && instruction.op == Op::FunctionCall &&
            !violation_by(module_, instruction).empty())
          callees_[instruction.operands[0]].gets_illegal_call = true;
        count_references_by(instruction);
      });
    }
  }

  void count_references_by(const Instruction& instruction) {
    if (class_of(instruction.op) != OpClass::opaque) return;
    for (Id operand : instruction.operands) {
      if (module_[operand].op != Op::Function) continue;
      ++callees_[operand].references;
      called_.insert(operand);
    }
  }

  void find_calls(Callee& caller) {
    for_each_instruction(module_, *caller.function, [&](Id id, const Instruction& instruction) {
      ++caller.size;
      if (instruction.op != Op::FunctionCall || !callee_of(id).inlines ||
          (context_.legalizes() && is_malformed_call(module_, instruction)))
        return;
      caller.calls.push_back({id});
      caller.size += callee_of(id).size;
    });
  }

  void decide(Callee& callee) {
    Function& function = *callee.function;
    if (function.blocks.empty()) return;
    if (called_.contains(function.id)) {
      callee.is_required =
          context_.legalizes() && (callee.gets_illegal_call || needs_legalization(module_, function));
      callee.inlines =
          callee.is_required ? fits_id_limit(callee) : scope_ == Scope::all && pays_for_copies(callee);
    }
    if (callee.inlines) make_single_exit(context_, function);
    if (function.blocks.size() == 1) {
      callee.terminates = !is_return(module_[module_.terminator(function.blocks[0])].op);
    } else if (callee.inlines || !callee.calls.empty()) {
      look_at_control_flow(callee);
    }
    for (const Call& call : callee.calls) callee.terminates |= callee_of(call.id).terminates;
  }

  void look_at_control_flow(Callee& callee) {
    const Cfg cfg(module_, *callee.function);
    std::vector<uint32_t> depths(cfg.size());
    for (CfgPlace place = 0; place < cfg.size(); ++place) {
      const CfgNode& node = cfg[place];
      if (node.parent != nowhere) depths[place] = depths[node.parent] + 1;
      callee.terminates |= node.reachable && branch_targets(module_, node.label).empty() &&
                           !is_return(module_[module_.terminator(node.label)].op);
    }
    std::erase_if(callee.calls, [&](const Call& call) {
      const CfgPlace place = cfg.place_of(call.id);
      return place == nowhere || (cfg[place].in_continue && callee_of(call.id).terminates);
    });
    for (Call& call : callee.calls) call.depth = depths[cfg.place_of(call.id)];
  }

  Callee& callee_of(Id call) { return callees_[module_[call].operands[0]]; }

  /// The instructions that inlining every call adds.
  static uint64_t growth_of(const Callee& callee) { return callee.size * (callee.references - 1); }

  bool fits_id_limit(const Callee& callee) {
    if (module_.id_count() + planned_growth_ + growth_of(callee) > max_ids_to_legalize) return false;
    planned_growth_ += growth_of(callee);
    return true;
  }

  /// Takes the copies out of the budget, if the function is worth inlining.
  bool pays_for_copies(const Callee& callee) {
    const Function& function = *callee.function;
    if (asks_to_stay(function)) return false;
    const uint64_t growth = growth_of(callee);
    const bool minimizes_size =
        context_.options.optimize == Optimize::size && context_.legalization != Legalization::exhaustive;
    if (growth > budget_ || (minimizes_size && growth > worth_of_a_call * callee.references)) return false;
    budget_ -= growth;
    return true;
  }

  /// Inlining would lose a parameter's Volatile or Coherent decoration.
  bool asks_to_stay(const Function& function) const {
    return (module_[function.id].literals[0] & dont_inline_control) != 0 ||
           std::ranges::any_of(function.parameters,
                               [&](Id id) { return is_marked_volatile_or_coherent(module_, id); });
  }

  void inline_into(Function& caller) {
    // From the last, so that splitting a block never moves the same instructions again and again.
    for (pending_ = callees_[caller.id].calls; !pending_.empty();) {
      const Call call = pending_.back();
      pending_.pop_back();
      if (call.depth > max_depth && !callee_of(call.id).is_required) continue;
      expand(caller, call.id, take_body(callee_of(call.id), call.depth));
      changed_ = true;
    }
    if (std::exchange(cut_off_code_, false)) remove_unreachable_blocks(module_, caller);
  }

  /// The calls in it become pending.
  Function take_body(Callee& callee, uint32_t depth) {
    cloner_.reset();
    Function body = --callee.references == 0 ? std::exchange(*callee.function, {.id = callee.function->id})
                                             : copy_body(*callee.function);
    for (const Call& call : callee.calls) pending_.push_back({cloner_(call.id), depth + call.depth});
    return body;
  }

  Function copy_body(const Function& function) {
    Function copy = cloner_.clone_function(function);
    for_each_instruction(module_, copy,
                         [&](Id, const Instruction& instruction) { count_references_by(instruction); });
    return copy;
  }

  void expand(Function& caller, Id call, const Function& body) {
    const Ids arguments = module_[call].operands.from(1);
    for (size_t index = 0; index < body.parameters.size(); ++index)
      module_.replace(body.parameters[index], arguments[index]);
    for (Id variable : body.variables) {
      // An initializer holds for each call, not once for the caller.
      for (Id initializer : std::exchange(module_[variable].operands, {}))
        Builder(module_, call).store(variable, initializer);
      caller.variables.push_back(variable);
    }
    const Id result = splice(caller, call, body);
    result != Id::none ? void(forward_value(module_, call, result)) : module_.erase(call);
  }

  /// Puts the body before the call, and returns the value that it gives.
  Id splice(Function& caller, Id call, const Function& body) {
    const Id block = module_[call].block;
    const Id entry = body.blocks.front();
    const auto found = std::ranges::find_if(
        body.blocks, [&](Id each) { return is_return(module_[module_.terminator(each)].op); });
    const Id exit = found != body.blocks.end() ? *found : append_block(module_, caller);
    const bool gives_value = module_[module_[call].type].op != Op::TypeVoid;
    Id result = Id::none;
    if (found != body.blocks.end()) {
      if (gives_value) result = module_.resolve(module_[module_.terminator(exit)].operands[0]);
      module_.erase(module_.terminator(exit));
    } else {
      if (gives_value) result = make_undefined(module_, module_[call].type);
      cut_off_code_ = true;
    }
    if (exit == entry) {
      for (Id id : module_.code(entry)) {
        module_.unlink(id);
        module_.insert(id, call);
      }
    } else {
      // If the body's last block has a call, inlining that would move the caller's instructions once more.
      const bool ends_with_calls = !pending_.empty() && module_[pending_.back().id].block == exit;
      const Id rest = ends_with_calls ? append_block(module_, caller) : exit;
      if (ends_with_calls) Builder(module_, exit).branch(rest);
      move_tail(module_, call, rest);
      move_tail(module_, module_[entry].next, block);
    }
    caller.blocks.insert(caller.blocks.end(), body.blocks.begin() + 1, body.blocks.end());
    return result;
  }

  PassContext& context_;
  Module& module_;
  Scope scope_;
  Cloner cloner_;
  std::unordered_map<Id, Callee> callees_;
  IdSet called_;
  std::vector<Call> pending_;
  uint64_t budget_ = min_budget;
  uint64_t planned_growth_ = 0;  ///< By the functions that must be inlined.
  bool changed_ = false;
  bool cut_off_code_ = false;  ///< A call that never returns was inlined.
};

}  // namespace

bool inline_calls(PassContext& context) {
  const bool changed = Inliner(context, Inliner::Scope::all).run();
  if (!context.legalizes()) return changed;
  // Inlining a method shows the real storage class of `this` to the methods that it calls, and so can make
  // those calls illegal. Each round goes one call deeper, and no valid chain is longer than there are
  // functions.
  bool legalized = false;
  for (size_t rounds = context.module.functions.size(); rounds > 0; --rounds) {
    for (Function& function : context.module.functions)
      legalized |= fix_pointer_types(context.module, function);
    legalized |= wrap_discards(context.module);
    if (!Inliner(context, Inliner::Scope::required_only).run()) break;
    legalized = true;
  }
  return changed || legalized;
}

}  // namespace baker::ir
