#include "cache/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "support/compression.hpp"
#include "support/file_stamp.hpp"

namespace baker::cache {
namespace {

constexpr int64_t application_id = 0x53424B43;  // "SBKC"
constexpr int64_t zstd_encoding = 1;
constexpr int zstd_level = 1;
constexpr int64_t max_content_bytes = 1 << 30;

/// Each takes a file from one format to the next, the first from nothing.
constexpr std::string_view migrations[current_format] = {R"(
  CREATE TABLE entries (
    key BLOB PRIMARY KEY,
    binary BLOB NOT NULL,
    reflection BLOB NOT NULL DEFAULT x'',
    warnings BLOB NOT NULL,
    unoptimized BLOB NOT NULL,
    shareable INTEGER NOT NULL,
    checksum BLOB NOT NULL,
    last_used INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE blobs (
    hash BLOB PRIMARY KEY,
    size INTEGER NOT NULL,
    encoding INTEGER NOT NULL,
    data BLOB NOT NULL
  );
  CREATE TABLE memos (
    name BLOB PRIMARY KEY,
    checksum BLOB NOT NULL,
    last_used INTEGER NOT NULL,
    data BLOB NOT NULL
  );
)",
                                                         R"(
  ALTER TABLE entries ADD COLUMN signer BLOB NOT NULL DEFAULT x'';
  CREATE INDEX entries_by_binary ON entries (binary);
  CREATE INDEX entries_by_reflection ON entries (reflection);
  UPDATE entries SET last_used = last_used * 1000;
  UPDATE memos SET last_used = last_used * 1000;
)"};

/// Covers the key too, so that a damaged index cannot lead to another record.
std::string checksum(const Hash& key, std::initializer_list<std::string_view> fields) {
  std::string hashes = bytes_of(key);
  for (const std::string_view field : fields) hashes += bytes_of(hash_bytes(field));
  return bytes_of(hash_bytes(hashes));
}

std::string reflection_column(const Entry& entry) {
  return entry.reflection == Hash{} ? "" : bytes_of(entry.reflection);
}

std::string checksum(const Hash& key, const Entry& entry) {
  return checksum(key, {bytes_of(entry.binary), reflection_column(entry), entry.warnings,
                        entry.unoptimized_because, (entry.shareable ? "1" : "0") + entry.signer});
}

int64_t now() { return wall_clock() / 1'000'000; }

/// When two processes do this at once, SQLite fails one without waiting.
void enter_wal_mode(Database& database) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(lock_wait_milliseconds);
  for (;;) {
    try {
      // Giving space back is possible only if it is asked for before the first write.
      return database.run_script("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    } catch (const SqliteError& error) {
      if (error.kind != SqliteError::Kind::busy || std::chrono::steady_clock::now() > deadline) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
}

}  // namespace

int64_t format_of(Database& database) {
  const int64_t id = database.number("PRAGMA application_id");
  const int64_t version = database.number("PRAGMA user_version");
  if (id == application_id && version > current_format) {
    throw SqliteError{.message = fmt::format("a newer release wrote it, in format {}", version)};
  }
  if (id == application_id && version > 0) return version;
  if (id == 0 && database.number("SELECT count(*) FROM sqlite_master") == 0) return 0;
  throw SqliteError{.message = "it is another program's database"};
}

void bring_up_to_date(Database& database) {
  enter_wal_mode(database);
  Transaction transaction(database, Transaction::Kind::write);
  // Another process may have been quicker.
  for (int64_t format = format_of(database); format < current_format; ++format) {
    database.run_script(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    migrations[format], application_id, format + 1));
  }
  transaction.commit();
}

std::string bytes_of(const Hash& hash) {
  std::string bytes;
  for (const uint64_t half : {hash.high, hash.low}) {
    for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(half >> shift);
  }
  return bytes;
}

std::optional<Hash> hash_of(std::string_view bytes) {
  if (bytes.size() != 16) return std::nullopt;
  Hash hash;
  for (size_t at = 0; at < bytes.size(); ++at) {
    uint64_t& half = at < 8 ? hash.high : hash.low;
    half = half << 8 | static_cast<unsigned char>(bytes[at]);
  }
  return hash;
}

Record<Entry> read_entry(Database& database, const Hash& key) {
  const std::string stored_key = bytes_of(key);
  Query row = database.query(
      "SELECT binary, warnings, unoptimized, shareable, reflection, checksum, signer FROM entries WHERE key "
      "= ?",
      stored_key);
  if (!row.next()) return {};
  Entry entry{hash_of(row.bytes(0)).value_or(Hash{}),
              std::string(row.bytes(1)),
              std::string(row.bytes(2)),
              row.number(3) != 0,
              hash_of(row.bytes(4)).value_or(Hash{}),
              std::string(row.bytes(6))};
  if (checksum(key, entry) != row.bytes(5)) return {.damaged = true};
  return {std::move(entry)};
}

void write_entry(Database& database, const Hash& key, const Entry& entry) {
  const std::optional<Entry> replaced = read_entry(database, key).value;
  database.run(
      "REPLACE INTO entries (key, binary, reflection, warnings, unoptimized, shareable, checksum, last_used, "
      "signer) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      bytes_of(key), bytes_of(entry.binary), reflection_column(entry), entry.warnings,
      entry.unoptimized_because, entry.shareable, checksum(key, entry), now(), entry.signer);
  if (!replaced) return;
  for (const Hash& content : {replaced->binary, replaced->reflection})
    drop_blob_if_unused(database, bytes_of(content));
}

void touch_entry(Database& database, const Hash& key) {
  database.run("UPDATE entries SET last_used = ? WHERE key = ?", now(), bytes_of(key));
}

Blob pack(std::string_view content) {
  return {static_cast<int64_t>(content.size()), compress(content, zstd_level)};
}

std::optional<std::string> unpack(const Blob& blob, const Hash& content) {
  std::optional<std::string> bytes =
      decompress(blob.packed, std::clamp<int64_t>(blob.size, 0, max_content_bytes));
  return bytes && std::ssize(*bytes) == blob.size && hash_bytes(*bytes) == content ? bytes : std::nullopt;
}

std::optional<Blob> read_blob(Database& database, const Hash& content) {
  const std::string hash = bytes_of(content);
  Query row =
      database.query("SELECT size, data FROM blobs WHERE hash = ? AND encoding = ?", hash, zstd_encoding);
  if (!row.next()) return std::nullopt;
  return Blob{row.number(0), std::string(row.bytes(1))};
}

void write_blob(Database& database, const Hash& content, const Blob& blob) {
  database.run("REPLACE INTO blobs (hash, size, encoding, data) VALUES (?, ?, ?, ?)", bytes_of(content),
               blob.size, zstd_encoding, blob.packed);
}

void drop_blob_if_unused(Database& database, std::string_view content) {
  database.run(
      "DELETE FROM blobs WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM entries WHERE binary = ?1) "
      "AND NOT EXISTS (SELECT 1 FROM entries WHERE reflection = ?1)",
      content);
}

Record<std::string> read_memo(Database& database, const Hash& name) {
  const std::string stored_name = bytes_of(name);
  Query row = database.query("SELECT data, checksum FROM memos WHERE name = ?", stored_name);
  if (!row.next()) return {};
  if (checksum(name, {row.bytes(0)}) != row.bytes(1)) return {.damaged = true};
  return {std::string(row.bytes(0))};
}

void write_memo(Database& database, const Memo& memo) {
  database.run("REPLACE INTO memos (name, checksum, last_used, data) VALUES (?, ?, ?, ?)",
               bytes_of(memo.name), checksum(memo.name, {memo.bytes}), now(), memo.bytes);
}

void touch_memo(Database& database, const Hash& name) {
  database.run("UPDATE memos SET last_used = ? WHERE name = ?", now(), bytes_of(name));
}

}  // namespace baker::cache
