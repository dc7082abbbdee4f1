// Rewrites for devices that lack a feature or get it wrong. docs/lowerings.md lists them.
#pragma once

#include "compiler/ir/module.hpp"
#include "support/result.hpp"

namespace baker::ir {

/// Values are numbered and composites simplified between the two phases; no algebraic rule runs after either.
enum class LowerPhase : uint8_t { main, last };

/// Runs those of the named lowerings that belong to the phase. Returns whether anything changed.
Result<bool> lower(Module& module, const std::vector<std::string>& names, LowerPhase phase);

}  // namespace baker::ir
