#include "baker/daemon/daemon.hpp"

#include "baker/daemon/routes.hpp"

namespace baker::daemon {

Daemon::Daemon(DaemonOptions chosen, LiveProject& live_project, engine::Engine& its_engine,
               HttpServer& its_server, const Log& its_log)
    : options(std::move(chosen)),
      engine(its_engine),
      server(its_server),
      log(its_log),
      project(live_project.report_to(table)),
      watcher(project, table, log, options.polls),
      background(runner, table, events, log, options.on_demand) {}

void Daemon::run() {
  server.run([this](const Request& request) { return answer(*this, request); },
             [this] { foreground.stop(); });
  cache.stop_waiting();
}

void Daemon::record_use(const PermutationRef& ref) {
  const Result<void> added = usage.add(*ref.shader, ref.permutation.index);
  if (!added && !has_usage_failed.exchange(true))
    log.warn("usage", "the usage record will lack some requests: " + added.error().message);
}

}  // namespace baker::daemon
