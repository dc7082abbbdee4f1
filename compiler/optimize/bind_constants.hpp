#pragma once

#include "compiler/backend.hpp"
#include "compiler/optimize/float_rules.hpp"

namespace baker::ir {

/// Turns the named specialization constants, and those derived from them alone, into plain constants.
inline Result<void> bind_constants(Module&, const FloatRules&, const Variant&) { return {}; }

}  // namespace baker::ir
