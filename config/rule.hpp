// A condition on the axis values of one shader, such as "FOG && QUALITY < 2".
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace baker::config {

struct Axis;

/// Each comparison is worked out for every value of its axis when the rule is read, and negations are
/// pushed down into the results. What remains is "this axis has one of these values", joined by and and or.
struct Rule {
  enum class Kind : uint8_t { test, all, any };

  Kind kind = Kind::all;      ///< With no operands, `all` always holds and `any` never does.
  uint32_t axis = 0;          ///< Of a test.
  std::vector<bool> accepts;  ///< Of a test: its answer for each value of the axis.
  std::vector<Rule> operands;

  static Rule has_value(std::span<const Axis> axes, uint32_t axis, uint32_t position);

  bool holds(std::span<const Axis> axes, uint64_t index) const;
  bool mentions(uint32_t position) const;
  Rule negated() const;
};

}  // namespace baker::config
