// Checks that the stages of each group fit together, in every pair of permutations that can meet.
#pragma once

#include <functional>

#include "baker/engine/engine.hpp"

namespace baker::output {

/// The hash of a permutation's reflection, or nothing if it was not baked.
using ReflectionOf = std::function<std::optional<Hash>(const config::Shader& shader, uint64_t index)>;

/// Each mismatch once, with an example. A group is passed over unless all its shaders are among `shaders`.
std::vector<engine::Problem> find_mismatches(engine::Engine& engine, const config::Project& project,
                                             const std::vector<engine::Selection>& shaders,
                                             const ReflectionOf& reflection_of);

}  // namespace baker::output
