#pragma once

#include "compiler/optimize/float_rules.hpp"

namespace baker::ir {

/// Tries the algebraic rules on a pure or guarded statement whose operands are resolved and simplified, with a
/// constant on the right where they commute. Returns the value that replaces it, built just before it, or none.
inline Id apply_rules(Module&, const FloatRules&, Id /*statement*/) { return Id::none; }

}  // namespace baker::ir
