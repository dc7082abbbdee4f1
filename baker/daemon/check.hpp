#pragma once

#include "baker/daemon/daemon.hpp"

namespace baker::daemon {

/// Bakes every permutation from the files as they are now, and says how that went.
Response check_everything(Daemon& daemon, const Request& request);

}  // namespace baker::daemon
