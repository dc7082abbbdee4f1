// A condition on the axis values of one shader, such as "FOG && QUALITY < 2".
#pragma once

#include <cstdint>
#include <vector>

namespace baker::config {

/// Every comparison was worked out for each value of its axis when the rule was read, so a rule is
/// only "this axis has one of these values", joined by and, or and not.
struct Rule {
  enum class Kind : uint8_t {
    test,
    all,
    any,
    negation,
    foreign  ///< A test of an axis that this shader lacks, in a profile. It decides nothing.
  };

  Kind kind = Kind::all;
  uint32_t axis = 0;          ///< Of a test.
  std::vector<bool> accepts;  ///< Of a test: its answer for each value of the axis.
  std::vector<Rule> operands;
};

}  // namespace baker::config
