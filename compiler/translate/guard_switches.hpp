#pragma once

#include <cstdint>
#include <vector>

namespace baker::cross {

/// Rewrites the switches that SPIRV-Cross would translate wrongly. The result is only for SPIRV-Cross.
void guard_switches(std::vector<uint32_t>& words);

}  // namespace baker::cross
