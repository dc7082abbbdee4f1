// Gives the messages about a manifest their lines of source, as those about shaders have.
#pragma once

#include "baker/engine/problems.hpp"

namespace baker::daemon {

/// The lines are read now. `shown_folder` starts the relative paths in the messages, and stands for `folder`.
std::vector<engine::Problem> with_source_lines(std::span<const Diagnostic> diagnostics, const Path& folder,
                                               const Path& shown_folder);

}  // namespace baker::daemon
