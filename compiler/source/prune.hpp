#pragma once

#include <vector>

#include "compiler/source/token.hpp"

namespace baker::source {

/// Removes the functions of preprocessed GLSL that `main` cannot reach and that cannot change the binary.
/// Says whether there were any.
bool prune_functions(std::vector<Token>& tokens);

}  // namespace baker::source
