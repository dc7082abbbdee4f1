#include "compiler/ir/blocks.hpp"
#include "compiler/ir/builder.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

class Spiller {
 public:
  Spiller(PassContext& context, Function& function, const Cfg& cfg,
          const std::function<bool(CfgPlace, CfgPlace)>& is_cut)
      : context_(context), module_(context.module), function_(function), cfg_(cfg), is_cut_(is_cut) {}

  void run() {
    std::vector<Id> users;
    for_each_instruction(module_, function_, [&](Id id, const Instruction&) { users.push_back(id); });
    while (!users.empty()) {
      const Id user = users.back();
      users.pop_back();
      const Slice<Id> operands = module_[user].operands;
      for (uint32_t index = 0; index < operands.size(); ++index) {
        if (module_[operands[index]].type == Id::none || cfg_.place_of(operands[index]) == nowhere) continue;
        const Id before = module_[user].op == Op::Phi ? end_of_body(module_, operands[index + 1]) : user;
        const CfgPlace use = cfg_.place_of(before);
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
    const bool can_recompute = is_movable(context_.effects.classify(value));
    if (facts.storage_only || (facts.holds_handle && (can_recompute || !context_.legalizes()))) {
      expect(can_recompute, "a value can be neither stored nor computed again");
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
  const std::function<bool(CfgPlace, CfgPlace)>& is_cut_;
  IdMap<Id> variables_;
};

}  // namespace

bool can_spill(const PassContext& context, Id value) {
  const Module& module = context.module;
  const TypeFacts facts = module.facts_of_value(value);
  if ((!facts.holds_handle || context.legalizes()) && !facts.storage_only) return true;
  // An access chain into a variable is computed again, and so is an image or sampler that was loaded through
  // one.
  if (module[value].op == Op::Load && is_block_local(module, value)) value = module[value].operands[0];
  return module[root_of(module, value)].op == Op::Variable;
}

void spill_values(PassContext& context, Function& function, const Cfg& cfg,
                  const std::function<bool(CfgPlace, CfgPlace)>& is_cut) {
  Spiller(context, function, cfg, is_cut).run();
}

}  // namespace baker::ir
