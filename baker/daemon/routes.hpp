// What the daemon answers. docs/http.md is the reference.
#pragma once

#include "baker/daemon/daemon.hpp"

namespace baker::daemon {

/// For the server's own thread: it reads no file and compiles nothing, but defers that.
Answer answer(Daemon& daemon, const Request& request);

}  // namespace baker::daemon
