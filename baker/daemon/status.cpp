#include "baker/daemon/status.hpp"

#include <cmath>
#include <unordered_map>

#include "baker/engine/problems_json.hpp"

namespace baker::daemon {
namespace {

const char* name_of(State state) {
  constexpr const char* names[] = {"waiting", "baked", "warned", "failed"};
  return names[static_cast<size_t>(state)];
}

/// With `may_be_outdated`, those that no current result has are marked.
Json problems_json(const StatusTable& table, bool may_be_outdated) {
  const std::vector<engine::Problem> problems = table.problems();
  Json json = problems;
  if (!may_be_outdated || problems.empty()) return json;
  std::set<Diagnostic> current;
  for (const engine::Problem& each : table.problems(StatusTable::Results::current_only))
    current.insert(each.diagnostic);
  for (size_t at = 0; at < problems.size(); ++at) {
    if (!current.contains(problems[at].diagnostic)) json[at]["outdated"] = true;
  }
  return json;
}

}  // namespace

Json status_json(Daemon& daemon) {
  const LiveProject::Snapshot manifest = daemon.project.refresh();
  // The state comes first, so that the figures of an idle daemon are final.
  const Progress progress = daemon.background.progress();
  const StatusTable::Totals totals = daemon.table.totals();
  const cache::SharingCounts remote = daemon.sharing.counts();
  return {{"state", progress.state()},
          {"progress", {{"done", progress.done}, {"total", progress.total}}},
          {"on_demand", daemon.options.on_demand},
          {"polling", daemon.watcher.polls()},
          {"permutations", totals.permutations},
          {"waiting", totals.waiting},
          {"outdated", totals.outdated},
          {"compiled", daemon.engine.front_end_runs()},
          {"fell_back", daemon.engine.fall_backs()},
          {"translated", daemon.engine.translations()},
          {"failed", totals.failed},
          {"not_checkable", totals.not_checkable},
          {"diagnostics", problems_json(daemon.table, totals.outdated != 0)},
          {"manifest",
           {{"path", manifest.project->manifest},
            {"valid", !has_errors(manifest.diagnostics)},
            {"diagnostics", manifest.problems}}},
          {"cache",
           {{"hits", totals.by_permutation.hits},
            {"misses", totals.by_permutation.misses},
            {"unique_hits", totals.by_compile.hits},
            {"unique_misses", totals.by_compile.misses},
            {"faults", daemon.cache.failures()}}},
          {"remote", {{"hits", remote.hits}, {"refused", remote.refused}, {"uploaded", remote.uploaded}}}};
}

Json permutations_json(const StatusTable& table, const config::Shader& shader) {
  std::unordered_map<Hash, size_t> compiles;
  Json items = Json::array();
  for (const auto& [permutation, state, last_good, last_state] : table.statuses(shader.id())) {
    Json item = {{"index", permutation.index},
                 {"state", name_of(state)},
                 {"bytes", last_good.bytes},
                 {"seconds", std::round(last_good.seconds * 1e6) / 1e6}};
    if (last_good.code != Hash{})
      item["compile"] = compiles.try_emplace(last_good.compile, compiles.size()).first->second;
    if (last_state != state) item["last_state"] = name_of(last_state);
    items.push_back(std::move(item));
  }
  return {{"permutations", std::move(items)}};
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
  const StatusTable::Totals totals = daemon.table.totals();
  add("permutations", totals.permutations, "Permutations that the daemon keeps up to date.");
  add("permutations_waiting", totals.waiting, "Permutations that wait to be baked.");
  add("permutations_failed", totals.failed, "Permutations whose latest bake failed.");
  add("paused", daemon.background.progress().paused, "Whether the background is paused.");
  add("polling", daemon.watcher.polls(), "Whether the daemon polls for changes.");
  add("compiles_total", daemon.engine.front_end_runs(), "Runs of the front end.");
  add("fell_back_total", daemon.engine.fall_backs(), "Compiles of GLSL that were left to glslang.");
  add("translations_total", daemon.engine.translations(), "Translations of SPIR-V to another format.");
  add("cache_hits_total", totals.by_permutation.hits, "Outdated permutations that needed no compile.");
  add("cache_misses_total", totals.by_permutation.misses,
      "Outdated permutations that needed one, or failed.");
  add("cache_faults_total", daemon.cache.failures(), "Cache operations that met damage or failed.");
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
