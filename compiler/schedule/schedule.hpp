// Where each value is computed, in what order, and in what spelling. Together these make the output
// canonical: programs that differ only in ids, in the order of independent statements or in the order of
// commuting operands get the same bytes.
#pragma once

#include "compiler/optimize/passes.hpp"

namespace baker::ir {

/// Chooses a block for each statement that may move.
bool place_values(PassContext& context, Function& function);
/// Orders the statements of each block, and the operands that commute.
bool order_statements(PassContext& context, Function& function);
/// Orders the globals, and leaves types and constants for the writer to put before their first use.
bool order_globals(PassContext& context);

}  // namespace baker::ir
