// Asks the engine what it would compile. The engine functions that this calls are the likeliest to differ
// between its releases. docs/unreal.md lists the documentation or plugin that each was taken from.
#pragma once

#include "manifest.hpp"

namespace ShaderBaker {

/// The project's global shaders, for the platform that the editor renders with.
std::vector<baker::unreal::ShaderType> DescribeShaderTypes(const baker::unreal::Paths& Paths);

}  // namespace ShaderBaker
