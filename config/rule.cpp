#include "config/rule.hpp"

#include <algorithm>

#include "config/project.hpp"

namespace baker::config {

Rule Rule::has_value(std::span<const Axis> axes, uint32_t axis, uint32_t position) {
  Rule test{.kind = Kind::test, .axis = axis, .accepts = std::vector<bool>(axes[axis].values.size())};
  test.accepts[position] = true;
  return test;
}

bool Rule::holds(std::span<const Axis> axes, uint64_t index) const {
  if (kind == Kind::test) return accepts[axes[axis].position_in(index)];
  const auto operand_holds = [&](const Rule& operand) { return operand.holds(axes, index); };
  return kind == Kind::all ? std::ranges::all_of(operands, operand_holds)
                           : std::ranges::any_of(operands, operand_holds);
}

bool Rule::mentions(uint32_t position) const {
  if (kind == Kind::test) return axis == position;
  return std::ranges::any_of(operands, [&](const Rule& operand) { return operand.mentions(position); });
}

Rule Rule::negated() const {
  Rule result{.kind = kind, .axis = axis, .accepts = accepts};
  result.accepts.flip();
  if (kind != Kind::test) result.kind = kind == Kind::all ? Kind::any : Kind::all;
  for (const Rule& operand : operands) result.operands.push_back(operand.negated());
  return result;
}

}  // namespace baker::config
