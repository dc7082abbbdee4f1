// What the daemon answers. docs/daemon.md is the reference.
#pragma once

#include <string>

#include "baker/daemon/http_server.hpp"
#include "baker/daemon/live_project.hpp"
#include "baker/daemon/rebaker.hpp"
#include "cache/cache.hpp"

namespace baker::daemon {

struct Services {
  std::string token;
  LiveProject& project;
  engine::Engine& engine;
  const Rebaker& rebaker;
  const cache::Cache& cache;
};

/// For any thread. Blocks while a shader compiles.
Response respond(const Services& services, const Request& request);

}  // namespace baker::daemon
