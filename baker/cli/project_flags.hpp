// From the common flags to a project, a cache and an engine's options.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "baker/cli/common.hpp"
#include "baker/engine/engine.hpp"
#include "cache/cache.hpp"
#include "cache/location.hpp"
#include "config/manifest.hpp"

namespace baker::cli {

/// Null when there is to be none. Trouble with it is printed as a warning.
std::unique_ptr<cache::Cache> open_cache(bool no_cache, const std::string& flag);

engine::EngineOptions engine_options(const CommonFlags& flags, cache::Cache* cache,
                                     engine::Trace* trace = nullptr);

config::LoadSettings load_settings(const CommonFlags& flags);

/// Prints the manifest's errors and warnings. Without a project, exit with `exit_usage`.
std::optional<config::Project> load_project(const CommonFlags& flags);

void print_diagnostics(std::span<const Diagnostic> diagnostics);
/// Returns whether there is an error among them.
bool print_problems(std::span<const engine::Problem> problems);

}  // namespace baker::cli
