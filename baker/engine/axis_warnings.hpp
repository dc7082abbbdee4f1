// Axes that multiply a bake without changing what is compiled.
#pragma once

#include <span>
#include <vector>

#include "baker/engine/engine.hpp"

namespace baker::engine {

/// Warns of an axis that the shader never reads, and of a bool that it tests with `#ifdef`. `summaries`
/// are those of all its permutations, whose defines were `names`.
std::vector<Diagnostic> find_axis_warnings(const config::Project& project, const Selection& selection,
                                           std::span<const std::string> names,
                                           std::span<const std::shared_ptr<const SourceSummary>> summaries,
                                           std::span<const Outcome> outcomes);

}  // namespace baker::engine
