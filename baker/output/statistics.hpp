// What each shader costs, and which of that is wasted. `baker report` prints it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "baker/engine/engine.hpp"

namespace baker::output {

struct SetBinding {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const SetBinding&) const = default;
};

/// A permutation that need not exist.
struct WastedPermutation {
  uint64_t index = 0;
  std::string label;     ///< Empty if it has none.
  uint64_t same_as = 0;  ///< The first with its binary. That is itself where two labels share an index.
};

/// The sizes of all permutations together, duplicates included.
struct LinkSavings {
  uint64_t unlinked_bytes = 0;
  uint64_t linked_bytes = 0;
};

struct ShaderStatistics {
  std::string name;
  uint64_t permutations = 0;
  uint64_t failed = 0;
  uint64_t binaries = 0;    ///< Distinct ones.
  uint64_t duplicates = 0;  ///< Permutations with the binary of an earlier one.
  double seconds = 0;       ///< In the compiler, for each unique compile once.
  uint64_t untimed = 0;     ///< Compiles that are not in `seconds`, because they ran elsewhere.
  uint64_t bytes = 0;       ///< Of the distinct binaries.
  uint64_t largest = 0;
  std::vector<std::string> idle_axes;  ///< Those that can be removed without losing a binary.
  std::map<std::string, std::set<SetBinding>> moving_resources;  ///< Those with several bindings.
  std::vector<WastedPermutation> wasted;
  uint64_t not_checkable = 0;  ///< Not among `failed`.
  std::string backend;
  std::optional<LinkSavings> link_savings;  ///< Only for a linked shader.
};

/// A construct that made `auto` leave shaders to glslang.
struct FallBackStatistics {
  std::string construct;
  uint64_t permutations = 0;
  uint64_t compiles = 0;  ///< Unique ones.
  std::string file;       ///< Where the first of those permutations has it.
  uint32_t line = 0;      ///< Zero if it has no place.
};

struct Statistics {
  std::vector<ShaderStatistics> shaders;
  std::vector<engine::Problem> problems;
  std::vector<FallBackStatistics> fall_backs;  ///< The most frequent first.
};

/// Compiles what the cache lacks.
Statistics measure(engine::Engine& engine, const config::Project& project,
                   const std::vector<engine::Selection>& selections, engine::Observer& progress);

}  // namespace baker::output
