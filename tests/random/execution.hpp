// Runs a module that was made from a random program. Failures throw.
#pragma once

#include "tests/harness/compute.hpp"
#include "tests/random/generator.hpp"

namespace baker::test {

/// Returns the words of the buffer, followed by those of the storage image if the program has one.
std::vector<uint32_t> execute(const RandomProgram& program, std::span<const uint32_t> module,
                              const Constants& constants);

}  // namespace baker::test
