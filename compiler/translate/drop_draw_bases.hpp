#pragma once

#include "compiler/translate/shader.hpp"

namespace baker::cross {

/// Replaces the base vertex and the base instance with 0, in the code and in the reflection.
void drop_draw_bases(Shader& shader);

}  // namespace baker::cross
