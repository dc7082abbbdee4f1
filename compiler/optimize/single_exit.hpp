#pragma once

#include "compiler/optimize/passes.hpp"

namespace baker::ir {

/// Leaves the function at most one return, outside every construct, so that its body can stand in for a call.
void make_single_exit(PassContext& context, Function& function);

}  // namespace baker::ir
