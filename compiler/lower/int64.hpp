#pragma once

#include "compiler/ir/module.hpp"
#include "support/result.hpp"

namespace baker::ir::lowering {

/// Whether the types of variables that other stages or the vertex fetch see may change.
enum class Interface : uint8_t { keep, change };

/// Turns 64-bit integers into pairs of 32-bit words and drops the Int64 capability. Returns whether the
/// module had that. On failure the module is as it was.
Result<bool> lower_int64(Module& module, Interface interface);

}  // namespace baker::ir::lowering
