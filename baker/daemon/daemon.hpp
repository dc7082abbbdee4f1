// The daemon's parts, joined. docs/daemon.md says how they work together.
#pragma once

#include "baker/daemon/deliveries.hpp"
#include "baker/daemon/guard.hpp"
#include "baker/daemon/http_server.hpp"
#include "baker/daemon/lookout.hpp"
#include "baker/daemon/rebaker.hpp"
#include "cache/sharing.hpp"

namespace baker::daemon {

struct Settings {
  Guard guard;
  bool on_demand = false;
  bool polls = false;
};

struct Daemon {
  /// Starts to watch and to bake. The project must have been good, and the engine must use the cache.
  Daemon(Settings chosen, LiveProject& live_project, engine::Engine& its_engine, cache::Cache& its_cache,
         cache::Sharing& its_sharing, HttpServer& its_server, const Log& log);
  ~Daemon();

  /// Serves until SIGINT or SIGTERM.
  void run();

  Settings settings;
  LiveProject& project;
  engine::Engine& engine;
  cache::Cache& cache;
  cache::Sharing& sharing;
  HttpServer& server;

  Events events{[this] { server.wake_streams(); }};
  Board board{events};
  Recorder recorder{engine, cache, board};
  Deliveries deliveries{recorder, board, !settings.polls};
  std::optional<Lookout> lookout;
  std::optional<Rebaker> rebaker;
};

}  // namespace baker::daemon
