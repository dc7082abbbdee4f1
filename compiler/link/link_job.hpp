// The step after a compile that optimizes a stage for the stages beside it.
#pragma once

#include "compiler/backend.hpp"
#include "support/artifact.hpp"

namespace baker {

/// A scalar or vector output that holds the same value for every vertex.
struct ConstantVarying {
  uint32_t location = 0;
  uint32_t component = 0;
  std::string type;  ///< Equal for equal types.
  std::vector<uint64_t> bits;

  bool operator==(const ConstantVarying&) const = default;
};

/// What a stage tells its neighbours in a pipeline.
struct StageVaryings {
  /// The locations of the inputs that it declares, in order. It has no value if they are unknown.
  std::optional<std::vector<uint32_t>> input_locations;
  std::vector<ConstantVarying> constant_outputs;
};

/// Nothing is known of code that is not SPIR-V with one entry point.
StageVaryings varyings_of(std::string_view code);

/// Its key is made from all its fields, with the hashes of the inputs in the place of their bytes.
struct LinkJob {
  /// The artifacts of a compile that has kept the names of its interface, from which the reflection is made.
  std::vector<Artifact> inputs;
  BackendOptions options;
  /// What holds for all its partners: the inputs of the next stage, and the constants of the stage before.
  StageVaryings partners;
};

/// The linked code and its reflection.
Result<std::vector<Artifact>> link(const LinkJob& job);

}  // namespace baker
