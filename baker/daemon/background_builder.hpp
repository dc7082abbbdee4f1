// Bakes what waits in the status table, in two queues: what clients have requested lately, and the rest. Each
// queue has a thread, so that the first never waits for the second's jobs to end.
#pragma once

#include <set>

#include "baker/daemon/bake_runner.hpp"

namespace baker::daemon {

struct Progress {
  bool baking = true;
  bool paused = false;
  uint64_t done = 0;  ///< Of the bake that runs or ran last, like `total`.
  uint64_t total = 0;

  const char* state() const { return paused ? "paused" : baking ? "baking" : "idle"; }
  /// As the data of an event.
  Json json() const;
};

/// Any thread may call it.
class BackgroundBuilder {
 public:
  /// Starts at once. With `on_demand`, it bakes only what has been requested.
  BackgroundBuilder(BakeRunner& runner, StatusTable& table, EventLog& events, const Log& log, bool on_demand);
  ~BackgroundBuilder();

  /// What clients have requested lately is still kept up to date.
  void set_paused(bool paused);
  Progress progress() const;
  /// Logs its errors, unless a bake that is under way will, with all the permutations that they hit.
  void note_failed_request();

 private:
  using Clock = std::chrono::steady_clock;
  class ProgressCounter;

  struct BakeQueue {
    void (BackgroundBuilder::*bake)(const Revision&);
    uint64_t finished = 0;  ///< The revision of its latest round.
    std::thread thread;
  };

  void run(BakeQueue& queue);
  bool run_round(BakeQueue& queue, const Revision& revision);
  bool is_superseded(const Revision& revision) const;
  bool is_idle() const;
  void bake_recent(const Revision& revision);
  void bake_the_rest(const Revision& revision);
  /// Enters the permutations of the incomplete shaders in the table, and returns them.
  std::vector<engine::Selection> list_incomplete(const Revision& revision);
  void bake_incomplete(const Revision& revision, const DaemonScheduler::Rules& rules);
  void report_progress(uint64_t done, uint64_t total);
  void publish_progress();
  /// Logs each problem once, until it is fixed.
  void log_new_problems();

  BakeRunner& runner_;
  StatusTable& table_;
  EventLog& events_;
  const Log& log_;
  const bool on_demand_;

  std::mutex log_mutex_;
  std::set<Diagnostic> logged_;

  mutable std::mutex mutex_;
  std::condition_variable queue_finished_;
  Progress progress_{.baking = false};  ///< As it was last published.
  Clock::time_point last_published_;
  std::atomic<bool> is_stopping_ = false;
  BakeQueue recent_{&BackgroundBuilder::bake_recent};
  BakeQueue rest_{&BackgroundBuilder::bake_the_rest};
};

}  // namespace baker::daemon
