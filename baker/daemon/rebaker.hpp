// The background. It bakes what waits on the board: first what clients have asked for, then the rest.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "baker/daemon/log.hpp"
#include "baker/daemon/recorder.hpp"

namespace baker::daemon {

struct Progress {
  bool baking = true;
  bool paused = false;
  uint64_t done = 0;  ///< Of the bake that runs or ran last, like `total`.
  uint64_t total = 0;

  const char* state() const { return paused ? "paused" : baking ? "baking" : "idle"; }
  /// As the data of an event.
  std::string json() const;
};

/// For any thread.
class Rebaker {
 public:
  /// Starts at once. With `on_demand`, it bakes only what has been asked for.
  Rebaker(engine::Engine& engine, Recorder& recorder, Board& board, Events& events, const Log& log,
          bool on_demand);
  ~Rebaker();

  void wake();
  /// What clients have asked for is still kept up to date.
  void set_paused(bool paused);
  Progress progress() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  bool wait_for_work();
  bool is_interrupted() const;
  void bake_requested(const Board::Ticket& ticket);
  void bake_the_rest(const Board::Ticket& ticket);
  std::vector<engine::Selection> list_incomplete(const Board::Ticket& ticket);
  void report_progress(uint64_t done, uint64_t total);
  void log_new_problems();
  void publish_progress();

  engine::Engine& engine_;
  Recorder& recorder_;
  Board& board_;
  Events& events_;
  const Log& log_;
  const bool on_demand_;

  uint64_t generation_ = 0;  ///< The board's, when this round began.
  std::set<Diagnostic> logged_;

  mutable std::mutex mutex_;
  std::condition_variable woken_;
  bool has_work_ = true;
  Progress progress_;
  Clock::time_point last_published_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace baker::daemon
