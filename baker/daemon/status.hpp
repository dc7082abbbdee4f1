// The daemon's state as text, for people and for monitors.
#pragma once

#include "baker/daemon/daemon.hpp"

namespace baker::daemon {

std::string status_json(Daemon& daemon);
std::string permutations_json(const Board& board, const config::Shader& shader);
/// In Prometheus's text format.
std::string metrics_text(const Daemon& daemon, const Traffic& traffic);

}  // namespace baker::daemon
