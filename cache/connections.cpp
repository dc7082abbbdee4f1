#include "cache/connections.hpp"

#include "cache/migrations.hpp"
#include "support/files.hpp"

namespace baker::cache {
namespace {

/// After a failure, the file is left alone for this long.
constexpr std::chrono::seconds retry_interval(1);
/// A failure gets a new warning only if the cache has worked, and has not failed for this long.
constexpr std::chrono::minutes quiet_time(1);
/// The wait for a lock goes in slices, so that `stop_waiting` can end it.
constexpr int wait_slice_milliseconds = 250;

}  // namespace

Connections::Connections(Path path, Cache::Warn warn, Repairs repairs)
    : path_(std::move(path)),
      file_(path_.empty() ? path_ : absolute_path(path_)),
      warn_(std::move(warn)),
      repairs_(repairs) {}

void Connections::read(const std::function<bool(Database&)>& find) {
  bool is_found = false;
  const Work work = [&](Database& database) {
    const Transaction snapshot(database, Transaction::Kind::read);
    is_found = find(database);
  };
  std::unique_ptr<Database> reader;
  if (const std::scoped_lock lock(mutex_); !idle_readers_.empty()) {
    reader = std::move(idle_readers_.back());
    idle_readers_.pop_back();
  }
  if (use_file(reader, reading_, work)) reading_.waits_for_locks = true;
  if (const std::scoped_lock lock(mutex_); reader) idle_readers_.push_back(std::move(reader));
  if (!is_found && has_temporary_) use_temporary(work);
}

bool Connections::write(const Work& work) {
  const Work transact = [&](Database& database) {
    Transaction transaction(database, Transaction::Kind::write);
    work(database);
    transaction.commit();
  };
  if (!use_file(writer_, writing_, transact)) {
    use_temporary(transact);
    return file_.empty();
  }
  writing_.waits_for_locks = true;
  const std::scoped_lock lock(mutex_);
  has_written_since_ = true;
  return true;
}

void Connections::maintain(const Work& work) {
  use_file(writer_, writing_, work);
  if (has_temporary_) use_temporary(work);
}

bool Connections::use_file(std::unique_ptr<Database>& connection, Health& health, const Work& work) {
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(lock_wait_milliseconds);
  // The second attempt has a new file in the place of a damaged one, or a snapshot.
  for (int attempts = 0; attempts < 2 && !file_.empty();) {
    const bool is_backing_off = Clock::now() < health.next_attempt.load();
    const bool waits = health.waits_for_locks && !has_stopped_waiting_ && Clock::now() < deadline;
    if (connection && (connection->has_moved() || (connection->is_snapshot() && !is_backing_off)))
      connection.reset();
    if (!connection && is_backing_off && !health.uses_snapshot) return false;
    try {
      const bool is_new = !connection;
      if (is_new)
        connection =
            std::make_unique<Database>(is_backing_off ? Database::snapshot_of(file_) : open_file(file_));
      connection->wait_for_locks(waits ? wait_slice_milliseconds : 0);
      if (is_new) prepare(*connection, file_);
      if (is_new && !has_checked_file_system_.test_and_set()) warn_of_network_drive();
      work(*connection);
      return true;
    } catch (const SqliteError& error) {
      const bool is_still_waiting = waits && error.kind == SqliteError::Kind::busy;
      const bool tries_again = is_still_waiting || (!is_backing_off && recover(error, connection, health));
      connection.reset();
      if (is_backing_off) health.uses_snapshot = false;
      if (!tries_again) break;
      if (!is_still_waiting) ++attempts;
    }
  }
  return false;
}

/// Returns whether it is worth trying again at once.
bool Connections::recover(const SqliteError& error, std::unique_ptr<Database>& connection, Health& health) {
  using enum SqliteError::Kind;
  const bool is_replaced = error.kind == corrupt && repairs_ == Repairs::yes && connection &&
                           is_ours(*connection) && set_aside(connection);
  connection.reset();
  if (is_replaced) return true;
  const bool is_only_unwritable = error.may_allow_reading() && is_regular_file(file_);
  if (error.kind == busy) {
    health.waits_for_locks = false;  // One long wait is enough. Until one succeeds, the next calls only try.
  } else {
    health.uses_snapshot = &health == &reading_ && is_only_unwritable;
    health.next_attempt = Clock::now() + retry_interval;
  }
  report(error.kind == busy || is_only_unwritable
             ? fmt::format("cannot be written ({}); some results will not be kept", error.message)
             : fmt::format("cannot be used ({}); going on without it", error.message));
  return error.kind != busy;
}

bool Connections::set_aside(std::unique_ptr<Database>& damaged) {
  if (const std::scoped_lock lock(mutex_); is_windows) idle_readers_.clear();
  const Result<Path> aside = move_aside(damaged, file_);
  if (aside && !aside->empty())
    report(
        fmt::format("was damaged; it is now {}, and a new one begins", path_.parent() / aside->filename()));
  return aside.has_value();
}

void Connections::use_temporary(const Work& work) try {
  const std::scoped_lock lock(temporary_mutex_);
  if (!temporary_) temporary_ = std::make_unique<Database>(open_temporary());
  has_temporary_ = true;
  work(*temporary_);
} catch (const SqliteError& error) {
  report(
      fmt::format("has no room for its temporary file ({}); some results will not be kept", error.message));
}

void Connections::warn_of_network_drive() const {
  const std::optional<std::string_view> system = network_file_system_of(file_.parent());
  if (!system) return;
  warn(fmt::format(
      "is on {}, where SQLite's write-ahead log does not work, so it uses a slower journal and relies on the "
      "server's locks; keep it on a local disk, and share through a remote",
      *system));
}

void Connections::report(const std::string& trouble) {
  ++failures_;
  const std::scoped_lock lock(mutex_);
  if (!last_failure_ || (has_written_since_ && Clock::now() - *last_failure_ > quiet_time)) warn(trouble);
  last_failure_ = Clock::now();
  has_written_since_ = false;
}

void Connections::warn(const std::string& trouble) const {
  if (warn_) warn_(fmt::format("the cache {} {}", path_, trouble));
}

}  // namespace baker::cache
