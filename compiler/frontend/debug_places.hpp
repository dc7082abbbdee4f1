#pragma once

#include "compiler/ir/module.hpp"

namespace baker {

enum class Columns : bool { unknown, known };

/// Replaces with 0, which means unknown, each line and column of NonSemantic.Shader.DebugInfo that lies
/// outside its embedded file, and removes a DebugLine that has no such line. The validator rejects those, and
/// front ends write them for macros, for parameters and for the members of a struct from another file.
void fit_debug_places_to_text(ir::Module& module, Columns columns);

}  // namespace baker
