#pragma once

#include "compiler/translate/shader.hpp"

namespace baker::cross {

/// Whether its format and version can read the base vertex and the base instance.
bool has_draw_bases(const Shader& shader);

/// An error for each feature that the shader uses and its format or version lacks. No message names a
/// variable, so permutations that lack the same feature have the same message.
std::vector<Diagnostic> missing_features(const Shader& shader);

}  // namespace baker::cross
