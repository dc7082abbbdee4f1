// Finds the lanes of each vector that something reads, and cuts the others loose from the values that fill
// them, so that `remove_dead_code` can erase those. A lane is added at most four times, so the search is
// linear.
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/edits.hpp"

namespace baker::ir {
namespace {

using Mask = uint32_t;
constexpr Mask every_lane = (1 << max_lanes) - 1;

class Demand {
 public:
  Demand(Module& module, const Function& function) : module_(module), masks_(module.id_count()) {
    for_each_statement(module, function, [&](Id id, const Instruction& statement) {
      if (statement.op == Op::CompositeExtract && lanes_of(statement.operands[0]) > 1) {
        add(statement.operands[0], 1u << (statement.literals[0] % max_lanes));
      } else if (!follows_lanes(id)) {
        for (Id operand : statement.operands) add(operand, every_lane);
      }
    });
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      for (uint32_t index = 0; index < module[id].operands.size(); ++index) {
        add(module[id].operands[index], on_operand(id, index));
      }
    }
  }

  /// Whether what a statement needs of its operands depends on what is needed of it.
  bool follows_lanes(Id id) const {
    const Op op = module_[id].op;
    // A division must not meet an undefined divisor, even in a lane that nothing reads.
    return lanes_of(id) > 1 && class_of(op) != OpClass::guarded && module_.facts_of_value(id).is_plain() &&
           (op == Op::VectorShuffle || op == Op::CompositeConstruct || op == Op::CompositeInsert ||
            is_lanewise(op));
  }

  Mask on_operand(Id id, uint32_t index) const {
    const Instruction& statement = module_[id];
    const Mask wanted = masks_.get(id);
    const uint32_t width = lanes_of(statement.operands[index]);
    if (statement.op == Op::CompositeInsert) {
      const Mask written = 1u << (statement.literals[0] % max_lanes);
      return wanted & (index == 0 ? written : ~written);
    }
    if (is_lanewise(statement.op)) return wanted;
    uint32_t first = 0;
    for (Id before : statement.operands.first(index)) first += lanes_of(before);
    Mask mask = 0;
    for (uint32_t lane = 0; lane < lanes_of(id); ++lane) {
      const uint32_t source = statement.op == Op::VectorShuffle ? statement.literals[lane] : lane;
      if ((wanted >> lane & 1) != 0 && source - first < width) mask |= 1u << (source - first);
    }
    return mask;
  }

 private:
  uint32_t lanes_of(Id value) const { return module_.facts_of_value(value).lanes; }

  void add(Id value, Mask mask) {
    if ((mask & ~masks_.get(value)) == 0 || !follows_lanes(value)) return;
    masks_[value] |= mask;
    pending_.push_back(value);
  }

  const Module& module_;
  IdMap<uint8_t> masks_;
  std::vector<Id> pending_;
};

bool cut_unread_operands(Module& module, const Demand& demand, Id id) {
  const Slice<Id> operands = module[id].operands;
  const auto is_read = [&](Id value) {
    for (uint32_t index = 0; index < operands.size(); ++index) {
      if (operands[index] == value && demand.on_operand(id, index) != 0) return true;
    }
    return module.facts_of_value(value).lanes == 0;
  };
  bool changed = false;
  for (Id& operand : operands) {
    // Cutting a constant frees nothing.
    if (module[operand].block == Id::none || is_read(operand)) continue;
    operand = make_undefined(module, module[operand].type);
    changed = true;
  }
  return changed;
}

}  // namespace

bool remove_dead_components(PassContext& context, Function& function) {
  Module& module = context.module;
  const Demand demand(module, function);
  bool changed = false;
  for_each_statement(module, function, [&](Id id, const Instruction& statement) {
    if (!demand.follows_lanes(id) || is_lanewise(statement.op)) return;
    if (statement.op == Op::CompositeInsert && demand.on_operand(id, 0) == 0) {
      changed |= forward_value(module, id, statement.operands[1]);
    } else {
      changed |= cut_unread_operands(module, demand, id);
    }
  });
  if (changed) module.resolve_operands(function);
  return changed;
}

}  // namespace baker::ir
