// dxc compiles the ray-tracing stages only as libraries. This takes from one the entry point that was asked
// for.
#pragma once

#include "compiler/frontend/front_end.hpp"

namespace baker {

/// The entry `main`, which is the default, also stands for the library's only entry point of the stage.
FrontEndResult compile_entry_of_library(const SourceText& source, const CompileOptions& options);

}  // namespace baker
