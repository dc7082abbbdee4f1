#include "baker/cli/project_flags.hpp"

#include <algorithm>

namespace baker::cli {

engine::EngineOptions engine_options(const CommonFlags& flags, const Storage& storage, engine::Trace* trace) {
  engine::EngineOptions options{.cache = storage.cache.get(),
                                .threads = flags.threads(),
                                .strict = flags.strict,
                                .trace = trace,
                                .sharing = storage.sharing.get()};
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
