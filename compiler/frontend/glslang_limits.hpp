// The limits that shaders see as `gl_Max...` constants and as the sizes of built-in arrays.
#pragma once

#include <span>
#include <vector>

#include "compiler/options.hpp"

struct TBuiltInResource;

namespace baker {

/// glslc's limits, but for `changes`.
TBuiltInResource glslang_limits(std::span<const ResourceLimit> changes);

/// Every limit that may be changed, with glslc's value.
std::vector<ResourceLimit> usual_limits();

}  // namespace baker
