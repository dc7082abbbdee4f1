#pragma once

#include <string>

#include "support/shader_kinds.hpp"

namespace baker::cross {

/// Rewrites the outputs of a vertex shader, or the inputs of a pixel shader, in the HLSL that SPIRV-Cross has
/// written. Afterwards the position has register 0, and location N has register N + 1.
void pad_varyings(std::string& hlsl, Stage stage);

}  // namespace baker::cross
