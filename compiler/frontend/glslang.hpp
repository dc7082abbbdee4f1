// GLSL and HLSL to SPIR-V by glslang, in this process, set up as glslc sets it up. Any thread may call these.
#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/front_end.hpp"

namespace baker {

/// What glslang's own preprocessor makes of a text with no includes, or its log.
Result<std::string> preprocess_with_glslang(const std::string& text, const CompileOptions& options);

/// Of the library that is loaded, such as "12.0.0".
std::string glslang_version();

}  // namespace baker
