#include "baker/cli/project_flags.hpp"

#include "baker/engine/problems_text.hpp"
#include "compiler/option_table.hpp"

namespace baker::cli {

engine::EngineOptions engine_options(const CommonFlags& flags, const Storage& storage, engine::Trace* trace) {
  return {.store = {storage.cache.get(), storage.sharing.get()},
          .threads = flags.threads(),
          .strict = flags.strict,
          .job_limits = engine::JobLimits::chosen(flags.job_seconds, flags.job_mebibytes),
          .trace = trace};
}

config::LoadSettings load_settings(const CommonFlags& flags) {
  config::LoadSettings settings{.profile = flags.profile,
                                .options = manifest_options(),
                                .defines = flags.defines,
                                .usage_records = {flags.usage_records.begin(), flags.usage_records.end()}};
  if (flags.front_end) settings.from_flags.push_back(make_setting("front_end", *flags.front_end));
  return settings;
}

std::optional<config::Project> load_project(const CommonFlags& flags) {
  config::LoadedManifest loaded = config::load_manifest(flags.manifest, load_settings(flags));
  print_diagnostics(flags, loaded.diagnostics);
  return std::move(loaded.project);
}

std::optional<engine::Problem> refuse_empty_selection(const CommonFlags& flags,
                                                      std::span<const engine::Selection> shaders) {
  const auto is_empty = [](const engine::Selection& each) { return each.permutations.empty(); };
  if (!flags.strict || !std::ranges::all_of(shaders, is_empty)) return std::nullopt;
  return engine::Problem{
      {.file = flags.manifest, .message = "there is no permutation to bake, which --strict makes an error"}};
}

void print_diagnostics(const CommonFlags& flags, std::span<const Diagnostic> diagnostics) {
  print_problems(flags, engine::as_problems(diagnostics));
}

bool print_problems(const CommonFlags& flags, std::span<const engine::Problem> problems) {
  const engine::MessageStyle style = flags.messages.style();
  for (const engine::Problem& each : problems) fmt::print(stderr, "{}", to_text(each, style));
  return engine::has_error(problems);
}

}  // namespace baker::cli
