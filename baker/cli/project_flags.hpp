// From the common flags to a project and an engine's options.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "baker/cli/storage.hpp"
#include "baker/engine/engine.hpp"
#include "config/manifest.hpp"

namespace baker::cli {

engine::EngineOptions engine_options(const CommonFlags& flags, const Storage& storage = {},
                                     engine::Trace* trace = nullptr);

config::LoadSettings load_settings(const CommonFlags& flags);

/// Prints the manifest's errors and warnings. Without a project, exit with `exit_usage`.
std::optional<config::Project> load_project(const CommonFlags& flags);

/// Under `--strict`, the error for shaders that have no permutation at all.
std::optional<engine::Problem> refuse_empty_selection(const CommonFlags& flags,
                                                      std::span<const engine::Selection> shaders);

void print_diagnostics(const CommonFlags& flags, std::span<const Diagnostic> diagnostics);
/// Returns whether there is an error among them.
bool print_problems(const CommonFlags& flags, std::span<const engine::Problem> problems);

}  // namespace baker::cli
