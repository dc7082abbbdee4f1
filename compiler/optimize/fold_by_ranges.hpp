#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// A simpler value that the ranges of its operands show the instruction to have, or none.
Id fold_by_ranges(Module& module, Id id);

}  // namespace baker::ir
