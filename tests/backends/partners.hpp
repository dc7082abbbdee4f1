#pragma once

#include "tests/backends/workload.hpp"

namespace baker::test {

/// These two work in this process, and throw on failure. 64-bit integers are lowered.
BakedStage bake_glsl(const std::string& source, Stage stage);
BakedStage translated(const BakedStage& spirv, const std::string& format, const std::string& version);

/// The stage with the partner that it needs to draw, in the same format. A fragment shader gets a vertex
/// shader that gives each input smooth values, and a vertex shader a fragment shader that shows each output.
Pipeline with_partner(const BakedStage& stage);

}  // namespace baker::test
