// rule       = all { "||" all }
// all        = operand { "&&" operand }
// operand    = { "!" } ( "(" rule ")" | AXIS ) | comparison
// comparison = AXIS ( "==" | "!=" | "<" | "<=" | ">" | ">=" ) ( VALUE | AXIS )
//            | AXIS "in" "(" VALUE { "," VALUE } ")"
#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>

#include "config/project.hpp"

namespace baker::config {

struct RuleError {
  size_t offset = 0;
  std::string message;
};

/// A profile's rule speaks of the axes of all shaders: pass those as `project_axes`. Then a test of an axis
/// that this shader lacks never counts against a permutation, and a value that it lacks equals none.
std::expected<Rule, RuleError> parse_rule(std::string_view text, std::span<const Axis> axes,
                                          std::span<const Axis> project_axes = {});

}  // namespace baker::config
