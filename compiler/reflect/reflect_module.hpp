#pragma once

#include "compiler/reflect/reflection.hpp"
#include "compiler/spirv/enums.hpp"

namespace baker::ir {

class DeclaredNames;
class Module;

/// Describes the first entry point. Folds the defaults of specialization constants, which adds constants to
/// the module. Throws `BrokenInvariant`.
Reflection reflect_module(Module& module, const DeclaredNames& names);
/// The same for every entry point, under the stage `lib`.
Reflection reflect_library(Module& module, const DeclaredNames& names);

std::optional<Stage> stage_of_model(ExecutionModel model);

}  // namespace baker::ir
