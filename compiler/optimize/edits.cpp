#include "compiler/optimize/edits.hpp"

#include <algorithm>

#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

/// Where an unreachable block must branch, if anywhere: a loop needs its back edge, and every path through a
/// continue construct must lead to that.
Id stub_target(const Cfg& cfg, Place place) {
  const Node& node = cfg[place];
  if (!node.in_continue) return Id::none;
  const Node& parent = cfg[node.parent];
  const bool is_latch = parent.heads == Construct::loop && place >= parent.continue_target;
  return is_latch ? parent.label : cfg[parent.merge].label;
}

bool make_stub(Module& module, Id block, Id target) {
  const Instruction& first = module[module[block].next];
  if (target == Id::none ? first.op == Op::Unreachable
                         : first.op == Op::Branch && first.operands[0] == target)
    return false;
  for (Id id : module.code(block)) module.erase(id);
  Builder end(module, block);
  target == Id::none ? void(end.emit(Op::Unreachable, Id::none)) : end.branch(target);
  return true;
}

/// Gives each phi one pair for each predecessor, in their order.
bool mend_phis(Module& module, const Cfg& cfg) {
  bool changed = false;
  std::vector<Id> pairs;
  for (Place place = 0; place < cfg.size(); ++place) {
    const Slice<const Place> sources = cfg.predecessors(place);
    for (Id id : phis(module, cfg[place].label)) {
      Instruction& phi = module[id];
      pairs.assign(size_t{sources.size()} * 2, Id::none);
      for (uint32_t pair = 0; pair < phi.operands.size(); pair += 2) {
        const Place source = cfg.place_of(phi.operands[pair + 1]);
        const Place* found = std::ranges::lower_bound(sources, source);
        if (found != sources.end() && *found == source && cfg[source].reachable) {
          pairs[(found - sources.begin()) * 2] = phi.operands[pair];
        }
      }
      for (size_t index = 0; index < sources.size(); ++index) {
        if (pairs[index * 2] == Id::none) pairs[index * 2] = make_undefined(module, phi.type);
        pairs[index * 2 + 1] = cfg[sources[index]].label;
      }
      changed |= pairs.size() != phi.operands.size();
      if (Ids(pairs) != phi.operands) module.set_operands(id, pairs);
    }
  }
  return changed;
}

bool adopt_order(Module& module, Function& function, const Cfg& cfg) {
  const bool drops_blocks = cfg.size() != function.blocks.size();
  function.blocks = cfg.labels(0, cfg.size());
  return mend_phis(module, cfg) || drops_blocks;
}

class Spiller {
 public:
  Spiller(PassContext& context, Function& function, const Cfg& cfg,
          const std::function<bool(Place, Place)>& is_cut)
      : context_(context), module_(context.module), function_(function), cfg_(cfg), is_cut_(is_cut) {}

  void run() {
    std::vector<Id> users;
    for_each_statement(module_, function_, [&](Id id, const Instruction&) { users.push_back(id); });
    while (!users.empty()) {
      const Id user = users.back();
      users.pop_back();
      const Slice<Id> operands = module_[user].operands;
      for (uint32_t index = 0; index < operands.size(); ++index) {
        if (module_[operands[index]].type == Id::none || cfg_.place_of(operands[index]) == nowhere) continue;
        const Id before = module_[user].op == Op::Phi ? end_of_body(module_, operands[index + 1]) : user;
        const Place use = cfg_.place_of(before);
        if (use == nowhere || !is_cut_(cfg_.place_of(operands[index]), use)) continue;
        const bool is_last = before == module_.terminator(cfg_[use].label);
        operands[index] = recover(operands[index], is_last ? end_of_body(module_, cfg_[use].label) : before);
        users.push_back(operands[index]);
      }
    }
  }

 private:
  Id after_definition(const Instruction& definition) const {
    if (definition.op != Op::Phi) return definition.next;
    const bool heads_loop = cfg_[cfg_.place_of(definition.block)].heads == Construct::loop;
    return first_after_phis(module_,
                            heads_loop ? branch_targets(module_, definition.block)[0] : definition.block);
  }

  Id recover(Id value, Id before) {
    const Instruction& definition = module_[value];
    const TypeFacts facts = module_.facts(definition.type);
    if (facts.holds_handle || facts.storage_only) {
      expect(is_movable(context_.effects.classify(value)),
             "a value can be neither stored nor computed again");
      const Id copy = module_.add(definition);
      module_.insert(copy, before);
      return copy;
    }
    if (variables_.get(value) == Id::none) {
      variables_[value] = add_variable(module_, function_, definition.type);
      Builder(module_, after_definition(definition)).store(variables_.get(value), value);
    }
    Builder builder(module_, before);
    builder.flags.non_uniform = definition.flags.non_uniform;
    return builder.load(variables_.get(value));
  }

  PassContext& context_;
  Module& module_;
  Function& function_;
  const Cfg& cfg_;
  const std::function<bool(Place, Place)>& is_cut_;
  IdMap<Id> variables_;
};

}  // namespace

bool remove_unreachable_blocks(Module& module, Function& function) {
  const Cfg cfg(module, function);
  bool emptied = false;
  for (Place place = 0; place < cfg.size(); ++place) {
    if (!cfg[place].reachable) emptied |= make_stub(module, cfg[place].label, stub_target(cfg, place));
  }
  if (!emptied) return adopt_order(module, function, cfg);
  adopt_order(module, function, Cfg(module, function));
  return true;
}

void absorb_block(Module& module, Id block, Id successor) {
  for (Id phi : phis(module, successor)) module.replace(phi, module[phi].operands[0]);
  module.erase(module.terminator(block));
  move_tail(module, module[successor].next, block);
  module[successor].op = Op::Nop;
}

bool forward_value(Module& module, Id statement, Id value) {
  const Instruction& instruction = module[statement];
  if (!instruction.flags.non_uniform || module[value].flags.non_uniform || is_constant(module, value)) {
    module.replace(statement, value);
    return true;
  }
  if (instruction.op == Op::CopyObject && instruction.operands[0] == value) return false;
  if (instruction.op == Op::Phi) {
    const Id before = first_after_phis(module, instruction.block);
    module.unlink(statement);
    module.insert(statement, before);
  }
  module.rewrite(statement, Op::CopyObject, {value});
  return true;
}

void spill_values(PassContext& context, Function& function, const Cfg& cfg,
                  const std::function<bool(Place, Place)>& is_cut) {
  Spiller(context, function, cfg, is_cut).run();
}

void change_storage(Module& module, Ids variables, StorageClass storage) {
  IdSet moved;
  const auto retype = [&](Id pointer) {
    module[pointer].type = pointer_type(module, storage, pointee_type(module, pointer));
  };
  for (Id variable : variables) {
    moved.insert(variable);
    retype(variable);
    module[variable].literals[0] = static_cast<uint32_t>(storage);
  }
  for (const Function& function : module.functions) {
    for_each_statement(module, function, [&](Id id, const Instruction&) {
      if (moved.contains(root_of(module, id))) retype(id);
    });
  }
}

}  // namespace baker::ir
