#pragma once

#include "compiler/optimize/float_rules.hpp"

namespace baker::ir {

/// The constant that `statement` would give if it had these operands, or none: when one is not a constant,
/// the result is undefined or not ours to choose, or the type may have no constants. The same on every host.
inline Id fold_constant(Module&, const FloatRules&, const Instruction& /*statement*/, Ids /*operands*/) { return Id::none; }

}  // namespace baker::ir
