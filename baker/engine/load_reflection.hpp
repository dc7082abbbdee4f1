// Gets the reflection of a permutation that has been baked, by its content hash.
#pragma once

#include "baker/engine/engine.hpp"
#include "compiler/reflect/reflection.hpp"

namespace baker::engine {

/// Reads it from the store. If the store has lost it, the permutation is baked again.
Result<Reflection> load_reflection(Engine& engine, const config::Project& project,
                                   const config::Shader& shader, const config::Permutation& permutation,
                                   const Hash& content);

}  // namespace baker::engine
