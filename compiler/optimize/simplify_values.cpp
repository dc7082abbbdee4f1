// One sweep in structured order that folds constants, applies the algebraic rules and value ranges, shortens
// chains of composites and numbers values. Operands come first, so each instruction sees them in their final
// form.
//
// An instruction is replaced by an equal one that dominates it. For a convergent one the two must also be in
// one block with nothing opaque between them, since only then do the same invocations run both.
#include <algorithm>

#include "compiler/ir/constants.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/optimize/fold_by_ranges.hpp"
#include "compiler/optimize/fold_composites.hpp"
#include "compiler/optimize/fold_constants.hpp"
#include "compiler/optimize/fold_rules.hpp"

namespace baker::ir {
namespace {

class Simplifier {
 public:
  Simplifier(PassContext& context, Function& function)
      : context_(context),
        module_(context.module),
        cfg_(module_, function),
        rewrites_left_(module_.id_count() * 16) {}

  bool run() {
    for (place_ = 0; place_ < cfg_.size(); ++place_) {
      const Id block = cfg_[place_].label;
      ++span_;
      for (Id id = module_[block].next; id != block;) {
        // After a change, go on with whatever a rule put before the instruction, or with the instruction
        // again.
        const Id previous = module_[id].previous;
        id = module_[visit(id) ? previous : id].next;
      }
    }
    // Only a phi can have been passed before its operand was replaced.
    for (const CfgNode& node : cfg_) {
      for (Id id = module_[node.label].next; module_[id].op == Op::Phi; id = module_[id].next) {
        module_.resolve_operands(module_[id]);
      }
    }
    return changed_;
  }

 private:
  bool visit(Id id) {
    Instruction& instruction = module_[id];
    module_.resolve_operands(instruction);
    const OpClass kind = context_.effects.classify(id);
    if (kind == OpClass::opaque) ++span_;
    const bool is_phi = instruction.op == Op::Phi;
    if (!is_movable(kind) && kind != OpClass::convergent && !is_phi) return false;

    // The rules expect constants on the right. Any fixed order of the others lets a+b meet b+a.
    order_operands(module_, instruction, std::identity());
    const Id simpler = is_phi ? sole_value_of_phi(id) : kind == OpClass::convergent ? Id::none : simplify(id);
    if (simpler != id && (simpler == Id::none || !forward_value(module_, id, simpler))) {
      const Id earlier = find_equal(id, is_movable(kind));
      if (earlier == Id::none) return false;
      module_.replace(id, earlier);
    }
    expect(--rewrites_left_ != 0, "the simplifier's rules do not terminate");
    return changed_ = true;
  }

  Id simplify(Id id) {
    const Instruction& instruction = module_[id];
    if (instruction.op == Op::Load) return Id::none;
    if (is_access_chain(instruction.op)) {
      if (const Id joined = join_access_chains(id); joined != Id::none) return joined;
    }
    if (instruction.op == Op::CopyObject) return instruction.operands[0];
    if (std::ranges::all_of(instruction.operands,
                            [&](Id operand) { return is_constant(module_, operand); })) {
      const Id constant = fold_constant(module_, context_.floats, instruction, instruction.operands);
      if (constant != Id::none) return constant;
    }
    if (instruction.op >= Op::VectorShuffle && instruction.op <= Op::CompositeInsert)
      return fold_composite(module_, id);
    if (instruction.op == Op::Select) {
      if (const Id arm = known_arm(instruction); arm != Id::none) return arm;
    }
    if (!context_.applies_rules) return Id::none;
    const Id rewritten = apply_rules(module_, context_.floats, id);
    return rewritten != Id::none ? rewritten : fold_by_ranges(module_, id);
  }

  Id known_arm(const Instruction& select) const {
    const Id yes = select.operands[1];
    const Id no = select.operands[2];
    if (yes == no || is_undefined(module_, no)) return yes;
    if (is_undefined(module_, yes)) return no;
    const std::optional<Components> condition = constant_components(module_, select.operands[0]);
    if (!condition) return Id::none;
    const auto true_components = std::ranges::count(*condition, 1u);
    return true_components == 0                                                       ? no
           : true_components == module_.facts_of_value(select.operands[0]).components ? yes
                                                                                      : Id::none;
  }

  /// One chain from the variable shows alias analysis and value numbering the whole path.
  Id join_access_chains(Id id) {
    Instruction& chain = module_[id];
    const Instruction& base = module_[chain.operands[0]];
    if (chain.operands.size() == 1) return base.type == chain.type ? chain.operands[0] : Id::none;
    if (!is_access_chain(base.op) || base.decorations != 0) return Id::none;
    std::vector<Id> operands(base.operands.begin(), base.operands.end());
    operands.insert(operands.end(), chain.operands.begin() + 1, chain.operands.end());
    chain.flags.non_uniform |= base.flags.non_uniform;
    module_.rewrite(id, base.op == chain.op ? chain.op : Op::AccessChain, operands);
    return id;
  }

  /// An undefined input may be taken to be the other value, if that is available on its edge too.
  Id sole_value_of_phi(Id id) {
    const Instruction& phi = module_[id];
    Id sole = Id::none;
    for (uint32_t pair = 0; pair < phi.operands.size(); pair += 2) {
      const Id value = phi.operands[pair];
      if (value == id || value == sole || is_undefined(module_, value)) continue;
      if (sole != Id::none) return Id::none;
      sole = value;
    }
    if (sole == Id::none) return make_undefined(module_, phi.type);
    const CfgPlace definition = cfg_.place_of(sole);
    return definition == nowhere || (definition != place_ && cfg_.dominates(definition, place_)) ? sole
                                                                                                 : Id::none;
  }

  /// forward_loads.cpp says why that is avoided.
  bool carries_load_out_of_loop(Id earlier) const {
    return module_[earlier].op == Op::Load && cfg_.leaves_loop(cfg_.place_of(earlier), place_) &&
           storage_of(module_, module_[earlier].operands[0]) == StorageClass::Uniform;
  }

  /// Value numbering: returns an equal, available instruction, or records this one in the table.
  Id find_equal(Id id, bool crosses_blocks) {
    const Instruction& instruction = module_[id];
    instruction.position = span_;
    const uint32_t hash = hash_of(instruction);
    Id& entry = known_.find(hash, [&](Id other) { return module_.equal(module_[other], instruction); });
    if (entry == Id::none) {
      known_.insert(hash, id);
      return Id::none;
    }
    const bool stands_in =
        crosses_blocks ? cfg_.dominates(cfg_.place_of(entry), place_) : module_[entry].position == span_;
    if (stands_in && entry != id && !carries_load_out_of_loop(entry)) return entry;
    entry = id;
    return Id::none;
  }

  PassContext& context_;
  Module& module_;
  const Cfg cfg_;
  ValueTable known_;
  CfgPlace place_ = 0;
  uint32_t span_ = 0;  ///< Counts the runs of instructions that the same invocations run.
  uint32_t rewrites_left_;
  bool changed_ = false;
};

}  // namespace

bool simplify_values(PassContext& context, Function& function) { return Simplifier(context, function).run(); }

}  // namespace baker::ir
