// One run of `baker shadermake`.
#pragma once

#include "baker/engine/engine.hpp"
#include "baker/output/write_guard.hpp"
#include "baker/shadermake/call.hpp"

namespace baker::shadermake {

struct BuildReport {
  engine::Counts counts;
  uint64_t written = 0;
  std::vector<engine::Problem> problems;
};

/// Brings the outputs up to date. One with a permutation that fails is removed. The compiler must be in its
/// variable, such as BAKER_DXC.
BuildReport build(const Call& call, const engine::EngineOptions& options, output::WriteGuard& guard);

}  // namespace baker::shadermake
