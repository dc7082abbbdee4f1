#include "baker/daemon/check.hpp"

#include <set>

#include "baker/engine/groups.hpp"
#include "baker/engine/problems_json.hpp"

namespace baker::daemon {
namespace {

/// From a path in a message. A client need not know where the daemon was started.
std::string absolute(const config::Project& project, const Path& shown) {
  if (shown.empty() || shown.is_absolute()) return shown;
  return (project.root / shown.relative_to(project.manifest.parent())).normal();
}

/// By their virtual paths, where they have one.
std::vector<std::string> inputs_of_failures(const config::Project& project, const engine::Report& report) {
  std::set<std::string> paths;
  for (size_t at = 0; at < report.shaders.size(); ++at) {
    const auto has_failed = [](const engine::Outcome& each) {
      return !each.succeeded() && !each.has(DiagnosticKind::not_checkable);
    };
    if (std::ranges::none_of(report.shaders[at].outcomes, has_failed)) continue;
    for (const engine::FileDependency& file : report.shaders[at].dependencies.files) {
      const std::string mounted = config::virtual_path(project.shaders[at].options.mounts, file.path);
      paths.insert(mounted.empty() ? (project.root / file.path).normal().string() : mounted);
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

Response check_everything(Daemon& daemon, const Request& request) {
  const LiveProject::Snapshot now = daemon.project.refresh();
  if (has_errors(now.diagnostics))
    return json({{"error", "the manifest has errors"}, {"diagnostics", now.problems}}, 422);
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*now.project);
  if (!shaders) return refusal(422, shaders.error().message);
  const engine::Report report = daemon.runner.bake({now.project, daemon.table.revision_number()}, *shaders,
                                                   {.is_cancelled = request.client_has_left});
  if (report.cancelled) return refusal(503, "the check was stopped");

  std::vector<engine::Problem> problems =
      engine::problems_of_check(daemon.engine, *now.project, *shaders, report);
  for (engine::Problem& each : problems)
    each.change_paths([&](const std::string& path) { return absolute(*now.project, path); });
  Json answer = engine::check_json(report.counts, problems);
  answer["failed_inputs"] = inputs_of_failures(*now.project, report);
  return json(answer);
}

}  // namespace baker::daemon
