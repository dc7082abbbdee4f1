#include "compiler/optimize/trip_count.hpp"

#include <algorithm>

#include "compiler/ir/blocks.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/fold_constants.hpp"

namespace baker::ir {
namespace {

constexpr size_t max_counting_instructions = 64;

/// The instructions that an exit test depends on, and their values in the current trip.
class Counter {
 public:
  Counter(PassContext& context, const Cfg& cfg, CfgPlace header)
      : context_(context), module_(context.module), cfg_(cfg), header_(header) {}

  /// Returns false if the value depends on anything but constants and the header's phis.
  bool gather(Id id) {
    if (is_constant(module_, id) || find(id) != nullptr) return true;
    const Instruction& instruction = module_[id];
    if (!cfg_.contains(header_, cfg_.place_of(id)) || ++gathered_ > max_counting_instructions) return false;
    if (instruction.op != Op::Phi) {
      if (!is_movable(class_of(instruction.op)) ||
          !std::ranges::all_of(instruction.operands, [&](Id each) { return gather(each); })) {
        return false;
      }
      steps_.push_back({id});
      return true;
    }
    if (cfg_.place_of(id) != header_) return false;
    phis_.push_back({id, incoming_value(instruction, cfg_[cfg_.predecessors(header_)[0]].label)});
    return is_constant(module_, phis_.back().value);
  }

  bool gather_back_edges() {
    for (size_t index = 0; index < phis_.size(); ++index) {
      if (!gather(next_value(phis_[index].id))) return false;
    }
    return true;
  }

  void run_trip() {
    std::vector<Id> operands;
    for (TripValue& step : steps_) {
      operands.clear();
      for (Id operand : module_[step.id].operands) operands.push_back(value_of(operand));
      step.value = fold_constant(module_, context_.floats, module_[step.id], operands);
    }
  }

  /// All the phis change at once: one may feed another.
  void take_back_edge() {
    std::vector<TripValue> next = phis_;
    for (TripValue& phi : next) phi.value = value_of(next_value(phi.id));
    phis_ = std::move(next);
  }

  Id value_of(Id id) const { return find(id) != nullptr ? find(id)->value : id; }

 private:
  struct TripValue {
    Id id;
    Id value = Id::none;
  };

  Id next_value(Id phi) const { return incoming_value(module_[phi], cfg_[cfg_.latch(header_)].label); }

  const TripValue* find(Id id) const {
    for (const std::vector<TripValue>* list : {&phis_, &steps_}) {
      if (const auto found = std::ranges::find(*list, id, &TripValue::id); found != list->end())
        return &*found;
    }
    return nullptr;
  }

  PassContext& context_;
  Module& module_;
  const Cfg& cfg_;
  CfgPlace header_;
  std::vector<TripValue> phis_;
  std::vector<TripValue> steps_;  ///< Each after its operands.
  uint32_t gathered_ = 0;
};

std::optional<TripCount> run_until_exit(PassContext& context, const Cfg& cfg, CfgPlace header, CfgPlace test,
                                        uint32_t max_trips) {
  const Id condition = context.module[context.module.terminator(cfg[test].label)].operands[0];
  Counter counter(context, cfg, header);
  if (!counter.gather(condition) || !counter.gather_back_edges()) return std::nullopt;
  for (uint32_t trips = 0; trips <= max_trips; ++trips) {
    counter.run_trip();
    const Id taken = taken_target(context.module, cfg[test].label, counter.value_of(condition));
    if (taken == Id::none) break;
    if (taken == cfg[cfg[header].merge].label) return TripCount{test, trips};
    counter.take_back_edge();
  }
  return std::nullopt;
}

}  // namespace

std::optional<TripCount> count_trips(PassContext& context, const Cfg& cfg, CfgPlace header,
                                     uint32_t max_trips) {
  const Module& module = context.module;
  for (CfgPlace test : cfg.predecessors(cfg[header].merge)) {
    const bool runs_each_trip = cfg[test].loop == header && cfg.dominates(test, cfg.latch(header));
    if (!runs_each_trip || module[module.terminator(cfg[test].label)].op != Op::BranchConditional) continue;
    if (const std::optional<TripCount> count = run_until_exit(context, cfg, header, test, max_trips))
      return count;
  }
  return std::nullopt;
}

}  // namespace baker::ir
