// Asks the engine what it would compile. These calls are the most likely to differ between releases:
// docs/unreal.md says where each comes from.
#pragma once

#include "manifest.hpp"

namespace ShaderBaker {

/// The project's global shaders, for the platform that the editor renders with.
std::vector<baker::unreal::ShaderType> DescribeShaderTypes(const baker::unreal::Paths& Paths);

}  // namespace ShaderBaker
