#include "cache/cache.hpp"

#include <fmt/core.h>

#include <atomic>
#include <filesystem>
#include <mutex>
#include <thread>

#include "cache/eviction.hpp"
#include "cache/location.hpp"
#include "cache/tables.hpp"

namespace baker::cache {

namespace fs = std::filesystem;

/// The connection, and what becomes of its failures.
class Cache::Store {
 public:
  Store(std::string path, Warn warn, Repairs repairs)
      : path_(std::move(path)), file_(path_), warn_(std::move(warn)), repairs_(repairs) {}

  const std::string& path() const { return path_; }

  /// Runs `work` in a transaction. Returns whether that was committed.
  bool transact(Transaction::Kind kind, const std::function<void(Database&)>& work) {
    const std::lock_guard lock(mutex_);
    // The second attempt has a new file in the place of a damaged one, or a temporary one.
    for (int attempt = 0; attempt < 2; ++attempt) {
      try {
        if (!is_open_) open();
        Transaction transaction(*database_, kind);
        work(*database_);
        transaction.commit();
        if (kind == Transaction::Kind::write) database_->wait_for_locks(lock_wait_milliseconds);
        return true;
      } catch (const SqliteError& error) {
        recover(error);
        if (is_open_) break;
      }
    }
    return false;
  }

  /// Folds the write-ahead log into the file, which only then shrinks.
  void checkpoint() {
    const std::lock_guard lock(mutex_);
    try {
      if (is_open_) database_->run("PRAGMA wal_checkpoint(TRUNCATE)");
    } catch (const SqliteError&) {  // Some later one will.
    }
  }

  /// The value, after reporting a record that has failed its check.
  template <class Value>
  std::optional<Value> checked(Record<Value> record) {
    if (record.damaged) report("holds a damaged record, which will be made again");
    return std::move(record.value);
  }

  std::atomic<uint64_t> faults = 0;

 private:
  void report(const std::string& trouble) {
    if (faults++ == 0 && warn_) warn_(fmt::format("the cache {} {}", path_, trouble));
  }

  void open() {
    std::error_code reported_by_sqlite;
    fs::create_directories(fs::path(file_).parent_path(), reported_by_sqlite);
    database_.emplace(file_);
    database_->wait_for_locks(lock_wait_milliseconds);
    bool is_ready = false;
    {
      const Transaction one_snapshot(*database_, Transaction::Kind::read);
      is_ready = format_of(*database_) == current_format;
    }
    // With a write-ahead log, a power cut may then lose the last commits, but cannot damage the file.
    database_->run("PRAGMA synchronous = NORMAL");
    if (!is_ready) bring_up_to_date(*database_);
    is_open_ = true;
  }

  void recover(const SqliteError& error) {
    if (error.kind == SqliteError::Kind::corrupt && !file_.empty() && repairs_ == Repairs::yes)
      return set_aside();
    if (is_open_) {
      // One wait is enough: until a write succeeds, the next ones only try.
      if (error.kind == SqliteError::Kind::busy) database_->wait_for_locks(0);
      return report(fmt::format("failed ({}); some results will not be kept", error.message));
    }
    report(fmt::format("cannot be used ({}); going on without it", error.message));
    file_.clear();
  }

  void set_aside() {
    std::string aside = file_ + ".damaged";
    std::error_code error;
    for (int number = 2; fs::exists(aside, error); ++number)
      aside = fmt::format("{}.damaged{}", file_, number);
    if (!database_->has_moved()) {  // Else another process has done this.
      // The log goes first, so that a new database never meets it.
      fs::rename(file_ + "-wal", aside + "-wal", error);
      fs::remove(file_ + "-shm", error);
      fs::rename(file_, aside, error);
    }
    is_open_ = false;
    database_.reset();
    report(error ? "is damaged; going on without it"
                 : "was damaged; it is now " + aside + ", and a new one begins");
    if (error) file_.clear();
  }

  const std::string path_;
  std::string file_;  ///< `path_`, or empty once that has proved unusable.
  Warn warn_;
  Repairs repairs_;
  std::mutex mutex_;
  std::optional<Database> database_;
  bool is_open_ = false;
};

namespace {

struct Contents {
  Blob binary;
  Blob reflection;
};

/// Stores `offered` unless a whole result is there.
void keep_first(Database& database, const NewEntry& offered, const Contents& contents) {
  const std::optional<Entry> first = read_entry(database, offered.key).value;
  const auto is_whole = [&](const Hash& content) {
    if (content == Hash{}) return true;  // An entry without a reflection lacks nothing.
    const std::optional<Blob> stored = read_blob(database, content);
    return stored && unpack(*stored, content);
  };
  // One from elsewhere may be from a signer who is no longer trusted.
  if (first && first->signer.empty() && is_whole(first->binary) && is_whole(first->reflection)) return;
  if (!is_whole(offered.entry.binary)) write_blob(database, offered.entry.binary, contents.binary);
  if (!is_whole(offered.entry.reflection))
    write_blob(database, offered.entry.reflection, contents.reflection);
  write_entry(database, offered.key, offered.entry);
}

}  // namespace

Cache::Cache(std::string path, Warn warn, Repairs repairs)
    : store_(std::make_unique<Store>(std::move(path), std::move(warn), repairs)) {}
Cache::~Cache() = default;

const std::string& Cache::path() const { return store_->path(); }
uint64_t Cache::faults() const { return store_->faults; }

std::optional<Entry> Cache::find(const Hash& key) {
  std::optional<Entry> found;
  store_->transact(Transaction::Kind::read,
                   [&](Database& database) { found = store_->checked(read_entry(database, key)); });
  return found;
}

std::optional<std::string> Cache::read(const Hash& content) {
  std::optional<Blob> blob;
  store_->transact(Transaction::Kind::read, [&](Database& database) { blob = read_blob(database, content); });
  if (!blob) return std::nullopt;
  Record<std::string> record{unpack(*blob, content)};
  record.damaged = !record.value;
  return store_->checked(std::move(record));
}

void Cache::store(std::span<const NewEntry> entries) {
  if (entries.empty()) return;
  std::vector<Contents> contents;
  for (const NewEntry& each : entries) contents.push_back({pack(each.binary), pack(each.reflection)});
  store_->transact(Transaction::Kind::write, [&](Database& database) {
    for (size_t at = 0; at < entries.size(); ++at) keep_first(database, entries[at], contents[at]);
  });
}

std::optional<std::string> Cache::recall(const Hash& name) {
  std::optional<std::string> bytes;
  store_->transact(Transaction::Kind::read,
                   [&](Database& database) { bytes = store_->checked(read_memo(database, name)); });
  return bytes;
}

void Cache::remember(std::span<const Memo> memos) {
  if (memos.empty()) return;
  store_->transact(Transaction::Kind::write, [&](Database& database) {
    for (const Memo& memo : memos) write_memo(database, memo);
  });
}

void Cache::note_use(std::span<const Hash> keys, std::span<const Hash> memos) {
  if (keys.empty() && memos.empty()) return;
  store_->transact(Transaction::Kind::write, [&](Database& database) {
    for (const Hash& key : keys) touch_entry(database, key);
    for (const Hash& name : memos) touch_memo(database, name);
  });
}

uint64_t Cache::evict(uint64_t limit, uint64_t target) {
  std::optional<Eviction> eviction;
  store_->transact(Transaction::Kind::read, [&](Database& database) {
    if (file_bytes(database) > limit) eviction.emplace(database, target);
  });
  if (!eviction) return 0;
  // In short steps, so that other writers get their turns.
  for (bool is_done = false; !is_done && store_->transact(Transaction::Kind::write, [&](Database& database) {
         is_done = eviction->step(database);
       });)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  store_->checkpoint();
  return eviction->removed();
}

void Cache::keep_within_limit() {
  const uint64_t limit = chosen_limit().value_or(usual_limit);
  evict(limit, limit / 5 * 4);
}

}  // namespace baker::cache
