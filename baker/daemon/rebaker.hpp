// The background. It bakes what waits on the board, in two lanes: what clients have asked for lately, and the
// rest. Each has a thread, so that the first never waits for the second's jobs to end.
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
  /// What clients have asked for lately is still kept up to date.
  void set_paused(bool paused);
  Progress progress() const;
  /// Logs its errors, unless a bake that is under way will, with all the permutations that they hit.
  void note_failed_request();

 private:
  using Clock = std::chrono::steady_clock;

  struct Lane {
    bool has_work = true;
    bool is_busy = false;
    uint64_t generation = 0;  ///< The board's, when this round began.
    std::thread thread;

    bool is_idle() const { return !has_work && !is_busy; }
  };

  void run(Lane& lane, void (Rebaker::*bake)(const Board::Ticket&));
  bool wait_for_work(Lane& lane);
  bool is_interrupted(const Lane& lane) const;
  void bake_the_latest(const Board::Ticket& ticket);
  bool wait_for_turn();
  void bake_the_rest(const Board::Ticket& ticket);
  void bake_incomplete(const Board::Ticket& ticket, const engine::Control& control);
  std::vector<engine::Selection> list_incomplete(const Board::Ticket& ticket);
  void report_progress(uint64_t done, uint64_t total);
  void publish_progress();
  /// Each once, for as long as it stands.
  void log_new_problems();

  engine::Engine& engine_;
  Recorder& recorder_;
  Board& board_;
  Events& events_;
  const Log& log_;
  const bool on_demand_;

  std::mutex log_mutex_;
  std::set<Diagnostic> logged_;

  mutable std::mutex mutex_;
  std::condition_variable woken_;
  Progress progress_;
  Clock::time_point last_published_;
  std::atomic<bool> stopping_ = false;
  Lane latest_;
  Lane rest_;
};

}  // namespace baker::daemon
