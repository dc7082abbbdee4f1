// The engine's side of the cache. It gathers writes into batches, and keeps calls that run at the same
// time from compiling the same key.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>

#include "baker/engine/outcome.hpp"
#include "baker/engine/trace.hpp"
#include "cache/sharing.hpp"

namespace baker::engine {

/// A binary as the cache describes it.
struct Stored {
  Hash binary;
  Hash reflection;
  std::vector<Diagnostic> warnings;
  std::string unoptimized_because;
};

class Results {
 public:
  /// Without a cache nothing is found and nothing is kept.
  Results(cache::Cache* cache, cache::Sharing* sharing, Trace* trace)
      : cache_(cache), sharing_(sharing), trace_(trace) {}

  std::optional<Stored> find(const Hash& key);
  /// A binary or a reflection.
  std::optional<std::string> read(const Hash& content);

  /// Found from now on, and written once a batch is full or old.
  void add(const Hash& key, const Stored& stored, std::string bytes, std::string reflection, bool shareable,
           float seconds);
  void flush();
  /// At the end of a call, with the keys that it found.
  void finish(std::vector<Hash> used);

  bool has_remotes() const { return sharing_ != nullptr && !sharing_->options().remotes.empty(); }
  /// As `Sharing::fetch`.
  std::shared_future<bool> fetch(std::vector<Hash> keys) { return sharing_->fetch(std::move(keys)); }

  /// While it lives, whoever claims the same program waits, and can then find the result. A background
  /// compile may be starved of a core, so other calls wait for one only briefly.
  class Claim {
   public:
    Claim(Results& results, const Hash& program, const Control& control);
    Claim(const Claim&) = delete;
    ~Claim();

    /// False when the call was cancelled, or gave up, while it waited.
    explicit operator bool() const { return is_held_; }

   private:
    Results& results_;
    const std::pair<Hash, bool> entry_;
    bool is_held_ = false;
  };

 private:
  struct Pending {
    cache::Entry entry;
    std::string bytes;
    std::string reflection;
    float seconds = 0;
  };
  using Clock = std::chrono::steady_clock;

  std::shared_ptr<const Pending> pending(const Hash& key);

  cache::Cache* const cache_;
  cache::Sharing* const sharing_;
  Trace* const trace_;
  std::mutex mutex_;
  std::unordered_map<Hash, std::shared_ptr<const Pending>> pending_;  ///< Until they are in the cache.
  std::vector<Hash> batch_;  ///< Those of them that no thread is writing yet.
  size_t batch_bytes_ = 0;
  Clock::time_point batch_start_;
  std::atomic<bool> has_grown_ = false;
  std::set<std::pair<Hash, bool>> claimed_;  ///< Programs, and whether in the background.
  std::condition_variable claim_ended_;
};

/// How long the compile of `key` took, if it ran with this cache. It is kept apart from the entry,
/// which is the same on every machine.
std::optional<float> recall_seconds(cache::Cache& cache, const Hash& key);

}  // namespace baker::engine
