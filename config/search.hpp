// Finds the permutations that satisfy a shader's rules without visiting the others.
#pragma once

#include <cstdint>
#include <vector>

#include "config/project.hpp"

namespace baker::config {

/// The indices that satisfy the shader's requirements, ascending. Fails past `limit` of them.
Result<std::vector<uint64_t>> allowed_indices(const Shader& shader, uint64_t limit);

/// Whether no permutation satisfies both the shader's requirements and `rule`. False also when a short
/// search cannot tell.
bool matches_nothing(const Shader& shader, const Rule& rule);

}  // namespace baker::config
