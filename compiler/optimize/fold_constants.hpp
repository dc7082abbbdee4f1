#pragma once

#include "compiler/optimize/float_rules.hpp"

namespace baker::ir {

/// The constant that `statement` would give if it had these operands, or none: when one is not a constant,
/// the result is undefined or not ours to choose, or the type may have no constants. The same on every host.
Id fold_constant(Module& module, const FloatRules& rules, const Instruction& statement, Ids operands);

/// Empty unless the type is a scalar, vector or matrix.
std::optional<Shape> shape_of(const Module& module, Id type);
/// Empty unless the id is a constant of such a type, defined in every component.
std::optional<Value> constant_value(const Module& module, Id id);
Id make_value(Module& module, Id type, const Value& value);

}  // namespace baker::ir
