// Runs a compute module on the device of gpu.hpp. Failures throw.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace baker::test {

/// The bits of 32-bit specialization constants, by their ids.
using Constants = std::map<uint32_t, uint32_t>;

/// Runs `groups` workgroups of `main` over `data` and returns what the buffer then holds. It is bound as a
/// storage buffer to both binding 0 and binding 1 of set 0, so that a shader can have two views that alias.
/// Types of 8, 16 and 64 bits are available.
std::vector<uint32_t> run_compute(std::span<const uint32_t> module, std::span<const uint32_t> data,
                                  const Constants& constants = {}, uint32_t groups = 1);

}  // namespace baker::test
