#include "baker/cli/project_flags.hpp"

#include <algorithm>

namespace baker::cli {

std::unique_ptr<cache::Cache> open_cache(bool no_cache, const std::string& flag) {
  const std::string path = cache::chosen_path(flag);
  if (no_cache || path.empty()) return nullptr;
  return std::make_unique<cache::Cache>(
      path, [](const std::string& message) { fmt::print(stderr, "baker: warning: {}\n", message); });
}

engine::EngineOptions engine_options(const CommonFlags& flags, cache::Cache* cache, engine::Trace* trace) {
  engine::EngineOptions options{
      .cache = cache, .threads = flags.threads(), .strict = flags.strict, .trace = trace};
  if (flags.job_seconds) options.job_limits.time = std::chrono::seconds(*flags.job_seconds);
  if (flags.job_mebibytes) options.job_limits.memory_bytes = uint64_t{*flags.job_mebibytes} << 20;
  return options;
}

config::LoadSettings load_settings(const CommonFlags& flags) { return {flags.profile, lowering_names()}; }

std::optional<config::Project> load_project(const CommonFlags& flags) {
  config::LoadedManifest loaded = config::load_manifest(flags.manifest, load_settings(flags));
  print_diagnostics(loaded.diagnostics);
  return std::move(loaded.project);
}

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& each : diagnostics) fmt::print(stderr, "{}\n", to_string(each));
}

bool print_problems(std::span<const engine::Problem> problems) {
  for (const engine::Problem& each : problems) {
    fmt::print(stderr, "{}{}\n", each.diagnostic.file.empty() ? "baker: " : "", to_string(each));
  }
  return std::ranges::any_of(problems,
                             [](const auto& each) { return each.diagnostic.severity == Severity::error; });
}

}  // namespace baker::cli
