// The inputs and outputs of a module that has one entry point.
#pragma once

#include "compiler/ir/constants.hpp"
#include "compiler/link/link_job.hpp"

namespace baker::ir {

/// The locations that an input or an output takes. A built-in takes none.
std::vector<uint32_t> locations_of(const Module& module, Id variable);

/// Its location, component and type, and no bits. The type is empty unless it is a scalar or a vector.
ConstantVarying describe_varying(const Module& module, Id variable);

/// The instructions that take each global variable, or a pointer into it, as an operand. Access chains are
/// not among them.
IdMap<std::vector<Id>> users_of_globals(const Module& module);

}  // namespace baker::ir
