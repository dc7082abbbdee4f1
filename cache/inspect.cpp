#include "cache/inspect.hpp"

#include <filesystem>

#include "cache/eviction.hpp"
#include "cache/tables.hpp"

namespace baker::cache {
namespace {

/// Runs `look` on one snapshot of the cache, if there is one.
Result<void> inspect(const std::string& path, const std::function<void(Database&)>& look) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return {};
  try {
    Database database(path);
    database.wait_for_locks(lock_wait_milliseconds);
    const int64_t format = format_of(database);
    if (format == 0) return {};
    if (format < current_format) bring_up_to_date(database);
    const Transaction one_snapshot(database, Transaction::Kind::read);
    look(database);
    return {};
  } catch (const SqliteError& error) {
    return fail("cannot read the cache {}: {}", path, error.message);
  }
}

void check_each(Query names, std::string_view kind, Verification& result,
                const std::function<bool(const Hash&)>& is_whole) {
  while (names.next()) {
    ++result.records;
    const std::optional<Hash> name = hash_of(names.bytes(0));
    if (name && is_whole(*name)) continue;
    result.damage.push_back(fmt::format("{} {} is damaged", kind, name ? name->hex() : "without a name"));
  }
}

void check_all(Database& database, Verification& result) {
  for (Query rows = database.query("PRAGMA integrity_check"); rows.next();) {
    if (rows.bytes(0) != "ok") result.damage.push_back(fmt::format("SQLite reports: {}", rows.bytes(0)));
  }
  check_each(database.query("SELECT key FROM entries"), "entry", result, [&](const Hash& key) {
    const std::optional<Entry> entry = read_entry(database, key).value;
    return entry && read_blob(database, entry->binary) &&
           (entry->reflection == Hash{} || read_blob(database, entry->reflection));
  });
  const auto unpacks = [&](const Hash& content) {
    const std::optional<Blob> blob = read_blob(database, content);
    return blob && unpack(*blob, content);
  };
  check_each(database.query("SELECT hash FROM blobs WHERE hash NOT IN (SELECT reflection FROM entries)"),
             "binary", result, unpacks);
  check_each(database.query("SELECT hash FROM blobs WHERE hash IN (SELECT reflection FROM entries)"),
             "reflection", result, unpacks);
  check_each(database.query("SELECT name FROM memos"), "memo", result,
             [&](const Hash& name) { return read_memo(database, name).value.has_value(); });
}

}  // namespace

Result<Statistics> read_statistics(const std::string& path) {
  Statistics figures;
  const Result<void> read = inspect(path, [&](Database& database) {
    figures = {
        .entries = database.number("SELECT count(*) FROM entries"),
        .unoptimized = database.number("SELECT count(*) FROM entries WHERE length(unoptimized) > 0"),
        .binaries = database.number("SELECT count(*) FROM blobs WHERE hash IN (SELECT binary FROM entries)"),
        .binary_bytes =
            database.number("SELECT sum(size) FROM blobs WHERE hash IN (SELECT binary FROM entries)"),
        .stored_bytes =
            database.number("SELECT sum(length(data)) FROM blobs WHERE hash IN (SELECT binary FROM entries)"),
        .memos = database.number("SELECT count(*) FROM memos"),
        .file_bytes = static_cast<int64_t>(file_bytes(database)),
    };
  });
  if (!read) return failure_of(read);
  return figures;
}

Result<std::vector<Hash>> list_keys(const std::string& path) {
  std::vector<Hash> keys;
  const Result<void> read = inspect(path, [&](Database& database) {
    for (Query rows = database.query("SELECT key FROM entries"); rows.next();)
      keys.push_back(hash_of(rows.bytes(0)).value_or(Hash{}));
  });
  if (!read) return failure_of(read);
  return keys;
}

Verification verify(const std::string& path) {
  Verification result;
  const Result<void> read = inspect(path, [&](Database& database) { check_all(database, result); });
  if (!read) result.damage.push_back(read.error().message);
  return result;
}

}  // namespace baker::cache
