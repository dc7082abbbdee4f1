// The example's frame, pass by pass, on lavapipe.
#pragma once

#include <functional>

#include "tests/example/scene.hpp"
#include "tests/harness/gpu.hpp"

namespace baker::test {

/// Gives a permutation of a shader. `required` is empty, or the "AXIS=value" that the pass depends on. `look`
/// has more of those, which the pass would like, and may name axes that the shader lacks.
using ShaderSource =
    std::function<Shader(const std::string& name, const std::string& required, const std::string& look)>;

/// RGBA from 0 to 1, row by row.
std::vector<float> draw_frame(const Scene& scene, const ShaderSource& shaders);

}  // namespace baker::test
