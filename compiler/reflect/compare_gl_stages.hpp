#pragma once

#include "compiler/reflect/reflection.hpp"
#include "support/diagnostic.hpp"

namespace baker {

/// What would keep two stages from working as one OpenGL program, beyond what Vulkan asks of them. There is
/// nothing to say unless they were translated to GLSL or GLSL ES.
std::vector<Diagnostic> compare_gl_stages(const Reflection& first, const Reflection& second,
                                          bool first_feeds_second);

}  // namespace baker
