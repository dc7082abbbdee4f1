#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// Turns each modf and frexp that writes through a pointer into the form that returns a struct, and a store.
/// That form is pure, so it can be folded and its variable promoted. Returns whether there was one.
bool return_both_results(Module& module);

}  // namespace baker::ir
