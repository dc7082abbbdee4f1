// Mistakes in a manifest that only its sources show, such as an axis that multiplies a bake and changes
// nothing.
#pragma once

#include <span>
#include <vector>

#include "baker/engine/engine.hpp"

namespace baker::engine {

/// Whether the axis's values were compared, and each gave the same `result`.
bool changes_nothing(const config::Axis& axis, const Selection& selection, std::span<const Outcome> outcomes,
                     Hash Outcome::* result);

/// Warns of an axis that the shader never reads, of a bool that it tests with `#ifdef`, and of a pragma that
/// names another stage. `summaries` are those of all its permutations, whose defines were `names`.
std::vector<Diagnostic> find_source_warnings(const config::Project& project, const Selection& selection,
                                             std::span<const std::string> names,
                                             std::span<const std::shared_ptr<const SourceSummary>> summaries,
                                             std::span<const Outcome> outcomes);

}  // namespace baker::engine
