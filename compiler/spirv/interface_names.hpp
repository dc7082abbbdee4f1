#pragma once

#include "compiler/spirv/declared_names.hpp"

namespace baker::ir {

/// Gives their declared names to what an engine or another stage can see: resources, inputs, outputs,
/// specialization constants, and the structs and members within those.
void name_interface(Module& module, const DeclaredNames& names);

}  // namespace baker::ir
