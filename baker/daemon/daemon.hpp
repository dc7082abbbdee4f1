// The daemon's parts. Each calls only those that are declared before it, so data flows one way: from the disk
// and the engine to the status table, and from there to events. docs/architecture.md has the picture.
#pragma once

#include "baker/daemon/authorization.hpp"
#include "baker/daemon/background_builder.hpp"
#include "baker/daemon/http_server.hpp"
#include "baker/daemon/link_versions.hpp"
#include "baker/daemon/response_cache.hpp"
#include "baker/daemon/usage_log.hpp"

namespace baker::daemon {

struct DaemonOptions {
  Authorization authorization;
  bool on_demand = false;
  bool polls = false;
};

struct Daemon {
  /// Starts to watch and to bake. The project must have been good, and the engine must have a cache.
  Daemon(DaemonOptions chosen, LiveProject& live_project, engine::Engine& its_engine, HttpServer& its_server,
         const Log& its_log);

  /// Serves until SIGINT or SIGTERM.
  void run();

  /// Adds a client's request to the usage log, and warns of the first failure to do so.
  void record_use(const PermutationRef& ref);

  DaemonOptions options;
  engine::Engine& engine;
  cache::Cache& cache = *engine.store().cache;
  cache::Sharing& sharing = *engine.store().sharing;
  HttpServer& server;
  const Log& log;

  EventLog events{[this] { server.wake_streams(); }};
  StatusTable table{events};
  LiveProject& project;
  ProjectWatcher watcher;
  Foreground foreground;
  BakeRunner runner{engine, table, watcher, foreground};
  BackgroundBuilder background;
  ResponseCache responses;
  LinkVersions link_versions;
  UsageLog usage{project.identity()};
  std::atomic<bool> has_usage_failed = false;
};

}  // namespace baker::daemon
