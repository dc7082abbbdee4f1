#include "baker/daemon/daemon.hpp"

#include "baker/daemon/routes.hpp"

namespace baker::daemon {

Daemon::Daemon(Settings chosen, LiveProject& live_project, engine::Engine& its_engine,
               cache::Cache& its_cache, cache::Sharing& its_sharing, HttpServer& its_server, const Log& log)
    : settings(std::move(chosen)),
      project(live_project),
      engine(its_engine),
      cache(its_cache),
      sharing(its_sharing),
      server(its_server) {
  project.set_listener([this](const LiveProject::Snapshot& snapshot) { board.adopt(snapshot); });
  lookout.emplace(project, board, log, settings.polls);
  rebaker.emplace(engine, recorder, board, events, log, settings.on_demand);
  board.set_listeners(
      {.more_files = [this] { lookout->look_again(); }, .more_waiting = [this] { rebaker->wake(); }});
  // For what happened before they listened.
  lookout->look_again();
  rebaker->wake();
}

Daemon::~Daemon() {
  board.set_listeners({});
  project.set_listener({});
}

void Daemon::run() {
  server.run([this](const Request& request) { return answer(*this, request); },
             [this] { deliveries.stop(); });
}

}  // namespace baker::daemon
