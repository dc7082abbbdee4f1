// A backtracking search that judges the rules on partial assignments. It branches only on axes that an
// undecided rule waits for, and once all rules hold, the remaining axes are free.
//
// Taking the axes in their written order would be exponential whenever the rules bind the last ones.
// So the next axis is one that a rule waits for alone (unit propagation), else the one that has led
// into most dead ends, which refutes a contradiction once for each level above it and not once for
// each combination of those levels.
#include "config/search.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace baker::config {
namespace {

constexpr uint32_t unassigned = UINT32_MAX;
constexpr uint64_t steps_to_enumerate = uint64_t{1} << 30;
constexpr uint64_t steps_to_check = uint64_t{1} << 20;

enum class Truth : uint8_t { no, yes, undecided };

class Search {
 public:
  /// Gets a position or `unassigned` for each axis. Returns whether to go on.
  using Found = std::function<bool(std::span<const uint32_t> positions)>;

  Search(const Shader& shader, uint64_t steps, Found found)
      : axes_(shader.axes),
        found_(std::move(found)),
        steps_left_(static_cast<int64_t>(steps)),
        positions_(axes_.size(), unassigned),
        dead_ends_(axes_.size()) {
    for (const Rule& rule : shader.requirements) require(rule);
  }

  void require(const Rule& rule) {
    if (rule.kind != Rule::Kind::all) return rules_.push_back(&rule);
    for (const Rule& operand : rule.operands) require(operand);
  }

  /// Whether there is any solution.
  bool run() { return visit(rules_); }
  bool gave_up() const { return steps_left_ < 0; }

 private:
  /// Adds the axes that an undecided rule waits for to `awaited_`.
  Truth judge(const Rule& rule) {
    --steps_left_;
    if (rule.kind == Rule::Kind::test) {
      const uint32_t position = positions_[rule.axis];
      if (position != unassigned) return rule.accepts[position] ? Truth::yes : Truth::no;
      awaited_.push_back(rule.axis);
      return Truth::undecided;
    }
    const Truth deciding = rule.kind == Rule::Kind::all ? Truth::no : Truth::yes;
    const size_t before = awaited_.size();
    for (const Rule& operand : rule.operands) {
      if (judge(operand) != deciding) continue;
      awaited_.resize(before);
      return deciding;
    }
    if (awaited_.size() > before) return Truth::undecided;
    return deciding == Truth::no ? Truth::yes : Truth::no;
  }

  bool visit(std::span<const Rule* const> rules) {
    std::vector<const Rule*> open;
    uint32_t next_axis = 0;
    std::tuple<bool, uint64_t, size_t> best_urgency;
    for (const Rule* rule : rules) {
      awaited_.clear();
      const Truth truth = judge(*rule);
      if (truth == Truth::no) return false;
      if (truth == Truth::yes) continue;
      open.push_back(rule);
      for (const uint32_t axis : awaited_) {
        const std::tuple urgency(awaited_.size() == 1, dead_ends_[axis], SIZE_MAX - awaited_.size());
        if (urgency <= best_urgency) continue;
        best_urgency = urgency;
        next_axis = axis;
      }
    }
    if (!open.empty()) return branch(next_axis, open);
    stopped_ = !found_(positions_);
    return true;
  }

  bool branch(uint32_t axis, std::span<const Rule* const> rules) {
    bool solved = false;
    for (uint32_t position = 0; position < axes_[axis].values.size() && !stopped_ && !gave_up(); ++position) {
      positions_[axis] = position;
      solved |= visit(rules);
    }
    positions_[axis] = unassigned;
    if (!solved) ++dead_ends_[axis];
    return solved;
  }

  std::span<const Axis> axes_;
  Found found_;
  int64_t steps_left_;
  bool stopped_ = false;
  std::vector<const Rule*> rules_;
  std::vector<uint32_t> positions_;
  std::vector<uint64_t> dead_ends_;
  std::vector<uint32_t> awaited_;
};

/// Adds every combination of the unassigned axes, unless that would pass the limit.
bool add_combinations(std::span<const Axis> axes, std::span<const uint32_t> positions, uint64_t limit,
                      std::vector<uint64_t>& indices) {
  uint64_t base = 0;
  uint64_t count = 1;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (positions[axis] == unassigned) {
      count *= axes[axis].values.size();
    } else {
      base += positions[axis] * axes[axis].stride;
    }
  }
  if (count > limit - indices.size()) return false;
  const size_t first = indices.size();
  indices.push_back(base);
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (positions[axis] != unassigned) continue;
    const size_t last = indices.size();
    for (uint64_t position = 1; position < axes[axis].values.size(); ++position) {
      for (size_t at = first; at < last; ++at) indices.push_back(indices[at] + position * axes[axis].stride);
    }
  }
  return true;
}

}  // namespace

Result<std::vector<uint64_t>> allowed_indices(const Shader& shader, uint64_t limit) {
  std::vector<uint64_t> indices;
  if (shader.listed) {
    std::ranges::copy_if(*shader.listed, std::back_inserter(indices),
                         [&](uint64_t index) { return shader.allows(index); });
    return indices;
  }
  bool fits = true;
  Search search(shader, steps_to_enumerate, [&](std::span<const uint32_t> positions) {
    return fits = add_combinations(shader.axes, positions, limit, indices);
  });
  search.run();
  if (!fits) {
    return fail("shader {} has more than {} permutations; narrow it with 'when', 'exclude' or 'list'",
                shader.name, limit);
  }
  if (search.gave_up()) {
    return fail("the rules of shader {} take too long to solve; give its permutations as a 'list'",
                shader.name);
  }
  std::ranges::sort(indices);
  return indices;
}

bool matches_nothing(const Shader& shader, const Rule& rule) {
  if (shader.listed) {
    return std::ranges::none_of(*shader.listed, [&](uint64_t index) {
      return rule.holds(shader.axes, index) && shader.allows(index);
    });
  }
  Search search(shader, steps_to_check, [](std::span<const uint32_t>) { return false; });
  search.require(rule);
  return !search.run() && !search.gave_up();
}

}  // namespace baker::config
