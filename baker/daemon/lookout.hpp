// Notices that files have changed, and outdates the shaders that read them. Requests never rely on it, so a
// change that it sees late costs only time.
#pragma once

#include <atomic>
#include <thread>

#include "baker/daemon/board.hpp"
#include "baker/daemon/log.hpp"
#include "support/watcher.hpp"

namespace baker::daemon {

class Lookout {
 public:
  /// Starts at once. With `polls`, it asks the system for no events, which network drives do not give.
  Lookout(LiveProject& project, Board& board, const Log& log, bool polls);
  ~Lookout();

  /// For any thread, like `polls`.
  void look_again() { watcher_.interrupt(); }
  bool polls() const { return polls_; }

 private:
  void run();
  bool look();
  bool watch(const config::Project& project,
             const std::map<std::string, std::vector<engine::KnownFile>>& inputs);
  void wait();

  LiveProject& project_;
  Board& board_;
  const Log& log_;
  Watcher watcher_;
  std::vector<Diagnostic> manifest_diagnostics_;
  const bool polls_by_choice_;
  std::atomic<bool> polls_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace baker::daemon
