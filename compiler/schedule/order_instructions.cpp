// A list scheduler that orders each block from its end, for few live values and early loads.
//
// It follows operands depth first, the one that needs the most registers earliest (Sethi and Ullman, 1970),
// which puts a value with one use beside that use. An instruction that frees registers goes ahead of that
// walk, and a texture or buffer read waits a few instructions, so that it is issued before its result is
// needed.
//
// Effects keep their order, and no read or convergent instruction passes one. Every other choice is made by
// fingerprint, never by the order that the instructions came in.
//
// Where many values are shared, this order can need more registers than the source order. If it also needs
// more than `ample_registers`, the block keeps its source order, since occupancy matters more than canonical
// bytes.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/liveness.hpp"
#include "compiler/ir/blocks.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/schedule/fingerprints.hpp"
#include "compiler/schedule/schedule.hpp"

namespace baker::ir {
namespace {

/// The number of ready instructions that are weighed at each step. The limit keeps the work linear.
constexpr size_t lookahead = 16;
constexpr uint32_t read_distance = 4;
constexpr uint32_t ample_registers = 32;  // In scalars. Below it, fewer registers gain a GPU little.

struct ScheduleTask {
  Id id = Id::none;
  OpClass kind = OpClass::opaque;
  uint32_t waits_for = 0;  ///< Instructions that must come after it and are not placed yet.
  uint32_t need = 0;       ///< The registers that computing it takes.
  uint32_t weight = 0;
  uint32_t first_edge = 0;  ///< Its run of `edges_`: the tasks that must come before it.
  uint32_t edge_count = 0;
  size_t due = 0;  ///< The step before which it is placed only if nothing else is ready.
  uint64_t print = 0;

  /// The registers that it needs beyond its own result. Of two operands, the one that needs more is computed
  /// first.
  uint32_t scratch_need() const { return need - weight; }
};

class BlockScheduler {
 public:
  BlockScheduler(PassContext& context, const Cfg& cfg)
      : effects_(context.effects),
        module_(context.module),
        cfg_(cfg),
        prints_(module_),
        live_until_(module_.id_count()),
        used_in_walk_(module_.id_count()) {
    for (CfgPlace place = 0; place < cfg.size(); ++place) {
      for (Id id : module_.code(cfg[place].label)) note_uses(id, place);
    }
  }

  bool schedule(CfgPlace place) {
    place_ = place;
    const Id block = cfg_[place].label;
    prints_.record(block, place);
    order_phis(block);
    const Id end = end_of_body(module_, block);
    build_tasks(first_after_phis(module_, block), end);
    choose_order();
    const uint32_t peak = peak_of(order_);
    if (peak > ample_registers && peak_of(std::views::iota(0u, task_count()) | std::views::reverse) < peak)
      return false;

    bool changed = false;
    Id before = end;
    for (uint32_t index : order_) {
      const Id id = tasks_[index].id;
      changed |= module_[id].next != before;
      module_.unlink(id);
      module_.insert(id, std::exchange(before, id));
    }
    return changed;
  }

 private:
  /// A value counts as live at the end of each block up to that of its last use, and of the loops it enters.
  void note_uses(Id id, CfgPlace place) {
    const Instruction& user = module_[id];
    for (uint32_t index = 0; index < user.operands.size(); ++index) {
      const Id value = user.operands[index];
      if (module_[value].block == Id::none) continue;
      const bool on_edge = user.op == Op::Phi && index % 2 == 0;
      CfgPlace end = on_edge ? cfg_.place_of(user.operands[index + 1]) + 1 : place;
      const CfgPlace loop = cfg_[place].loop;
      if (!on_edge && loop != nowhere && !cfg_.contains(loop, cfg_.place_of(value))) end = cfg_[loop].merge;
      live_until_[value] = std::max(live_until_[value], end);
    }
  }

  uint32_t task_count() const { return static_cast<uint32_t>(tasks_.size()); }
  bool is_live(Id value) const {
    return live_until_.get(value) > place_ || used_in_walk_.get(value) == walk_;
  }

  void make_operands_live(Id instruction) {
    for (Id operand : module_[instruction].operands) used_in_walk_[operand] = walk_;
  }

  void start_walk() {
    ++walk_;
    make_operands_live(module_.terminator(cfg_[place_].label));
  }

  void choose_order() {
    start_walk();
    order_.clear();
    for (uint32_t index = 0; index < task_count(); ++index) {
      if (tasks_[index].waits_for == 0) ready_.push_back(index);
    }
    sort_ready_from(0);
    while (!ready_.empty()) release(tasks_[order_.emplace_back(take_best())]);
  }

  /// The most scalars live at once, leaving out those that only pass through the block.
  uint32_t peak_of(const auto& last_to_first) {
    start_walk();
    int live = 0;
    for (const ScheduleTask& task : tasks_) live += is_live(task.id) ? static_cast<int>(task.weight) : 0;
    int peak = live;
    for (uint32_t index : last_to_first) {
      live += growth_of(tasks_[index]);
      peak = std::max(peak, live);
      make_operands_live(tasks_[index].id);
    }
    return static_cast<uint32_t>(peak);
  }

  void order_phis(Id block) {
    std::vector<Id> list;
    for (Id phi : phis(module_, block)) list.push_back(phi);
    for (Id phi : list) prints_.record(phi, place_);
    std::ranges::stable_sort(list, {}, [&](Id phi) { return prints_.of(phi); });
    const Id before = first_after_phis(module_, block);
    for (Id phi : list) {
      module_.unlink(phi);
      module_.insert(phi, before);
    }
  }

  void add_edge(uint32_t earlier) {
    if (earlier == no_task) return;
    edges_.push_back(earlier);
    ++tasks_[earlier].waits_for;
  }

  void build_tasks(Id first, Id end) {
    tasks_.clear();
    edges_.clear();
    readers_.clear();
    last_effect_ = last_opaque_ = no_task;
    for (Id id : CodeRange(module_, first, end)) {
      Instruction& instruction = module_[id];
      order_operands(module_, instruction, [&](Id operand) { return prints_.of(operand); });
      instruction.position = static_cast<uint32_t>(tasks_.size());
      ScheduleTask task{.id = id,
                        .kind = effects_.classify(id),
                        .weight = weight_of(module_, id),
                        .first_edge = static_cast<uint32_t>(edges_.size())};
      add_operand_edges(task);
      add_effect_edges(task);
      task.edge_count = static_cast<uint32_t>(edges_.size()) - task.first_edge;
      prints_.record(id, is_movable(task.kind) ? 0 : mix_hash(place_, effect_count_));
      task.print = prints_.of(id);
      tasks_.push_back(task);
    }
  }

  void add_operand_edges(ScheduleTask& task) {
    sources_.clear();
    for (Id operand : module_[task.id].operands) {
      const Instruction& definition = module_[operand];
      if (definition.block != module_[task.id].block || definition.op == Op::Phi) continue;
      add_edge(definition.position);
      sources_.push_back(&tasks_[definition.position]);
    }
    if (sources_.size() > 1) std::ranges::sort(sources_, std::greater(), &ScheduleTask::scratch_need);
    task.need = task.weight;
    uint32_t held = 0;
    for (const ScheduleTask* source : sources_) {
      task.need = std::max(task.need, held + source->need);
      held += source->weight;
    }
  }

  void add_effect_edges(const ScheduleTask& task) {
    const auto index = static_cast<uint32_t>(tasks_.size());
    if (task.kind == OpClass::pure) return;
    // A call may end the invocation, and so guard what follows it.
    add_edge(is_movable(task.kind) ? last_opaque_ : last_effect_);
    if (is_movable(task.kind)) return;
    if (task.kind == OpClass::reads || task.kind == OpClass::convergent) return readers_.push_back(index);
    for (uint32_t reader : readers_) add_edge(reader);
    readers_.clear();
    last_effect_ = index;
    if (task.kind == OpClass::opaque) last_opaque_ = index;
    ++effect_count_;
  }

  /// The end of the list is taken first, and so comes last in the block.
  void sort_ready_from(size_t first) {
    if (ready_.size() - first < 2) return;
    const auto rank = [&](uint32_t index) {
      const ScheduleTask& task = tasks_[index];
      const bool is_effect = task.kind == OpClass::writes || task.kind == OpClass::opaque;
      return std::tuple(!is_effect, ~task.scratch_need(), task.print, index);
    };
    std::ranges::sort(ready_.begin() + static_cast<ptrdiff_t>(first), ready_.end(), {}, rank);
  }

  /// How many more scalars are live above the instruction than below it.
  int growth_of(const ScheduleTask& task) const {
    int growth = is_live(task.id) ? -static_cast<int>(task.weight) : 0;
    const Ids operands = module_[task.id].operands;
    for (uint32_t index = 0; index < operands.size(); ++index) {
      const bool repeats = index != 0 && operands[index - 1] == operands[index];
      if (!repeats && !is_live(operands[index]))
        growth += static_cast<int>(weight_of(module_, operands[index]));
    }
    return growth;
  }

  uint32_t take_best() {
    size_t best = ready_.size() - 1;
    int best_score = INT32_MAX;
    for (size_t at = ready_.size();
         at-- > ready_.size() - std::min(ready_.size(), lookahead) && best_score > 0;) {
      const ScheduleTask& task = tasks_[ready_[at]];
      const int score = task.due > order_.size() ? 2 : growth_of(task) > 0 ? 1 : 0;
      if (score < best_score) best = at, best_score = score;
    }
    const uint32_t index = ready_[best];
    ready_.erase(ready_.begin() + static_cast<ptrdiff_t>(best));
    return index;
  }

  void release(const ScheduleTask& task) {
    make_operands_live(task.id);
    const size_t first = ready_.size();
    for (uint32_t index : Slice<const uint32_t>(edges_).from(task.first_edge).first(task.edge_count)) {
      ScheduleTask& earlier = tasks_[index];
      if (--earlier.waits_for != 0) continue;
      if (has_latency(earlier)) earlier.due = order_.size() + read_distance;
      ready_.push_back(index);
    }
    sort_ready_from(first);
  }

  bool has_latency(const ScheduleTask& task) const {
    const Op op = module_[task.id].op;
    return task.kind == OpClass::reads || (op >= Op::ImageSampleImplicitLod && op <= Op::ImageDrefGather);
  }

  static constexpr uint32_t no_task = ~0u;

  const Effects& effects_;
  Module& module_;
  const Cfg& cfg_;
  Fingerprints prints_;
  IdMap<CfgPlace> live_until_;    ///< A value is live at the end of each block before this one.
  IdMap<uint32_t> used_in_walk_;  ///< The latest walk up a block that passed a use.
  CfgPlace place_ = 0;
  uint32_t walk_ = 0;
  uint32_t effect_count_ = 0;
  uint32_t last_effect_ = no_task;
  uint32_t last_opaque_ = no_task;
  std::vector<ScheduleTask> tasks_;
  std::vector<uint32_t> edges_;
  std::vector<uint32_t> readers_;  ///< Since the last effect.
  std::vector<uint32_t> ready_;
  std::vector<uint32_t> order_;  ///< From the last instruction to the first.
  std::vector<const ScheduleTask*> sources_;
};

/// Local variables, in the order of their first use.
void order_variables(const Module& module, Function& function) {
  if (function.variables.size() < 2) return;
  IdMap<uint32_t> first_use;
  uint32_t count = 0;
  for_each_instruction(module, function, [&](Id, const Instruction& instruction) {
    for (Id operand : instruction.operands) {
      if (module[operand].op == Op::Variable && first_use.get(operand) == 0) first_use[operand] = ++count;
    }
  });
  std::ranges::stable_sort(function.variables, {}, [&](Id variable) { return first_use.get(variable); });
}

}  // namespace

bool order_instructions(PassContext& context, Function& function) {
  const Cfg cfg(context.module, function);
  BlockScheduler scheduler(context, cfg);
  bool changed = false;
  for (CfgPlace place = 0; place < cfg.size(); ++place) changed |= scheduler.schedule(place);
  order_variables(context.module, function);
  return changed;
}

}  // namespace baker::ir
