// The connections to one cache file, and the recovery from their failures.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "cache/cache.hpp"
#include "cache/open.hpp"

namespace baker::cache {

/// Each reader takes a connection from a pool, so that it waits for no other reader and no writer. What the
/// file does not take goes to a temporary database, which is read after the file.
class Connections {
 public:
  Connections(Path path, Cache::Warn warn, Repairs repairs);

  /// Runs `find` in a read transaction on each database, until it returns true. Any thread may call this.
  void read(const std::function<bool(Database&)>& find);
  /// Runs `work` in a write transaction, and returns false if the file refused it. This and `maintain` are
  /// for one thread at a time.
  bool write(const std::function<void(Database&)>& work);
  /// Runs `work` on each database, outside any transaction.
  void maintain(const std::function<void(Database&)>& work);

  void stop_waiting() { has_stopped_waiting_ = true; }

  /// Counts a failure, and warns unless it belongs to trouble that has been reported already.
  void report(const std::string& trouble);

  const Path& path() const { return path_; }
  uint64_t failures() const { return failures_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Work = std::function<void(Database&)>;

  /// How reading, or writing, has gone lately.
  struct Health {
    std::atomic<bool> waits_for_locks = true;
    std::atomic<Clock::time_point> next_attempt{};
    std::atomic<bool> uses_snapshot = false;  ///< Whether an immutable snapshot is read until that attempt.
  };

  bool use_file(std::unique_ptr<Database>& connection, Health& health, const Work& work);
  void use_temporary(const Work& work);
  bool recover(const SqliteError& error, std::unique_ptr<Database>& connection, Health& health);
  bool set_aside(std::unique_ptr<Database>& damaged);
  void warn_of_network_drive() const;
  void warn(const std::string& trouble) const;

  const Path path_;  ///< As the user wrote it.
  const Path file_;  ///< Absolute, or empty for a cache that has no file.
  const Cache::Warn warn_;
  const Repairs repairs_;
  std::atomic<uint64_t> failures_ = 0;
  std::atomic<bool> has_stopped_waiting_ = false;
  std::atomic_flag has_checked_file_system_;
  Health reading_;
  Health writing_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Database>> idle_readers_;
  std::optional<Clock::time_point> last_failure_;
  bool has_written_since_ = false;

  std::unique_ptr<Database> writer_;
  std::mutex temporary_mutex_;
  std::unique_ptr<Database> temporary_;
  std::atomic<bool> has_temporary_ = false;
};

}  // namespace baker::cache
