#include "baker/daemon/check.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "baker/engine/unreal.hpp"
#include "support/json_text.hpp"

namespace baker::daemon {
namespace {

/// A client need not know the daemon's working folder.
std::string absolute(const std::string& path) {
  return path.empty() ? path : std::filesystem::absolute(path).lexically_normal().string();
}

/// By their virtual paths, where they have one.
std::vector<std::string> inputs_of_failures(const config::Project& project, const engine::Report& report) {
  std::set<std::string> paths;
  for (size_t at = 0; at < report.shaders.size(); ++at) {
    const auto has_failed = [](const engine::Outcome& each) {
      return !each.succeeded() && !each.not_checkable;
    };
    if (std::ranges::none_of(report.shaders[at].outcomes, has_failed)) continue;
    for (const engine::KnownFile& file : report.shaders[at].inputs) {
      const std::string mounted = config::virtual_path(project.shaders[at].options.mounts, file.path);
      paths.insert(mounted.empty() ? absolute(project.resolve(file.path)) : mounted);
    }
  }
  return {paths.begin(), paths.end()};
}

Response refuse_for(const std::vector<Diagnostic>& manifest_messages) {
  const std::vector<engine::Problem> problems = engine::as_problems(manifest_messages);
  return json(
      fmt::format(R"({{"error": "the manifest has errors", "diagnostics": {}}})", engine::to_json(problems)),
      422);
}

}  // namespace

Response check_everything(Daemon& daemon, const Request& request) {
  const LiveProject::Snapshot now = daemon.project.current();
  if (has_errors(now.diagnostics)) return refuse_for(now.diagnostics);
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*now.project);
  if (!shaders) return refusal(422, shaders.error().message);
  const engine::Report report = daemon.recorder.bake(
      daemon.board.ticket(now.project), *shaders,
      {.priority = engine::Priority::patient,
       .cancelled = [&] { return daemon.deliveries.is_stopping() || request.client_has_left(); }});
  if (report.cancelled) return refusal(503, "the check was stopped");

  std::vector<engine::Problem> problems = engine::excuse_not_checkable(report.problems());
  for (engine::Problem& each : problems) each.diagnostic.file = absolute(each.diagnostic.file);
  return json(fmt::format(R"({{{}, "failed_inputs": {}}})",
                          engine::check_members_json(report.counts, problems),
                          json_strings(inputs_of_failures(*now.project, report))));
}

}  // namespace baker::daemon
