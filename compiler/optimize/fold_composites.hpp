#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// Shortens a chain of extracts, inserts, constructs and shuffles that ends in `statement`. Returns the value
/// that replaces it, the statement itself if it was rewritten in place, or none.
Id fold_composite(Module& module, Id statement);

}  // namespace baker::ir
