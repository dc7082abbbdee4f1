#pragma once

#include "compiler/translate/shader.hpp"

namespace baker::cross {

/// An error for each feature that the shader uses and its format or version lacks. No message names a
/// variable, so permutations that lack the same feature have the same message.
std::vector<Diagnostic> missing_features(const Shader& shader);

}  // namespace baker::cross
