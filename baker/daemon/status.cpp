#include "baker/daemon/status.hpp"

#include "support/json_text.hpp"

namespace baker::daemon {

std::string status_json(Daemon& daemon) {
  const LiveProject::Snapshot manifest = daemon.project.current();
  const std::vector<engine::Problem> of_manifest = engine::as_problems(manifest.diagnostics);
  // The state comes first, so that the figures of an idle daemon are final.
  const Progress progress = daemon.rebaker->progress();
  const Board::Totals totals = daemon.board.totals();
  const cache::SharingCounts remote = daemon.sharing.counts();
  return fmt::format(
      R"({{"state": "{}", "progress": {{"done": {}, "total": {}}}, "on_demand": {}, "polling": {}, )"
      R"("permutations": {}, "compiled": {}, "failed": {}, "not_checkable": {}, "diagnostics": {}, )"
      R"("manifest": {{"path": {}, "valid": {}, "diagnostics": {}}}, )"
      R"("cache": {{"hits": {}, "misses": {}, "faults": {}}}, )"
      R"("remote": {{"hits": {}, "refused": {}, "uploaded": {}}}}})",
      progress.state(), progress.done, progress.total, daemon.settings.on_demand, daemon.lookout->polls(),
      totals.permutations, daemon.engine.front_end_runs(), totals.failed, totals.not_checkable,
      engine::to_json(daemon.board.problems()), json_string(manifest.project->manifest),
      !has_errors(manifest.diagnostics), engine::to_json(of_manifest), totals.hits, totals.misses,
      daemon.cache.faults(), remote.hits, remote.refused, remote.uploaded);
}

std::string permutations_json(const Board& board, const config::Shader& shader) {
  constexpr const char* state_names[] = {"waiting", "baked", "warned", "failed"};
  std::vector<std::string> items;
  for (const Board::Square& each : board.squares(shader.name)) {
    items.push_back(fmt::format(R"({{"index": {}, "state": "{}", "bytes": {}, "seconds": {:.4f}}})",
                                each.index, state_names[static_cast<size_t>(each.state)], each.bytes,
                                each.seconds));
  }
  return fmt::format(R"({{"permutations": {}}})", json_list(items));
}

std::string metrics_text(const Daemon& daemon, const Traffic& traffic) {
  std::string text;
  const auto declare = [&](std::string_view name, const char* help) {
    text += fmt::format("# HELP baker_{0} {1}\n# TYPE baker_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  };
  const auto add = [&](const char* name, uint64_t value, const char* help) {
    declare(name, help);
    text += fmt::format("baker_{} {}\n", name, value);
  };
  const Board::Totals totals = daemon.board.totals();
  add("permutations", totals.permutations, "Permutations that the daemon keeps up to date.");
  add("permutations_waiting", totals.waiting, "Permutations that wait to be baked.");
  add("permutations_failed", totals.failed, "Permutations whose latest bake failed.");
  add("paused", daemon.rebaker->progress().paused, "Whether the background is paused.");
  add("polling", daemon.lookout->polls(), "Whether the daemon polls for changes.");
  add("compiles_total", daemon.engine.front_end_runs(), "Runs of the front end.");
  add("cache_hits_total", totals.hits, "Outdated permutations that needed no compile.");
  add("cache_misses_total", totals.misses, "Outdated permutations that needed one.");
  add("cache_faults_total", daemon.cache.faults(), "Cache operations that met damage or failed.");
  const cache::SharingCounts remote = daemon.sharing.counts();
  add("remote_hits_total", remote.hits, "Entries taken from a remote.");
  add("remote_refused_total", remote.refused, "Entries of a remote that were damaged or not trusted.");
  add("remote_uploads_total", remote.uploaded, "Entries sent to a remote.");
  add("http_connections", traffic.connections, "Open connections.");
  add("http_event_streams", traffic.streams, "Open event streams.");
  declare("http_responses_total", "Responses by status.");
  for (const auto& [status, count] : traffic.responses) {
    text += fmt::format("baker_http_responses_total{{status=\"{}\"}} {}\n", status, count);
  }
  return text;
}

}  // namespace baker::daemon
