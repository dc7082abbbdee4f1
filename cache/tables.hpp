// The stored format. Every record is checked when it is read, since SQLite notices damage
// only to its own structures.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cache/cache.hpp"
#include "cache/sqlite.hpp"

namespace baker::cache {

/// How long to wait for another process's write.
inline constexpr int lock_wait_milliseconds = 5000;

inline constexpr int64_t current_format = 2;

/// 0 for an empty database. Writes nothing, and throws for a file of another program or a newer release.
int64_t format_of(Database& database);
/// Makes the tables, or migrates them.
void bring_up_to_date(Database& database);

template <class Value>
struct Record {
  std::optional<Value> value;
  bool damaged = false;  ///< It is there, but fails its check.
};

/// A hash as it is stored: 16 bytes, high ones first.
std::string bytes_of(const Hash& hash);
std::optional<Hash> hash_of(std::string_view bytes);

Record<Entry> read_entry(Database& database, const Hash& key);
void write_entry(Database& database, const Hash& key, const Entry& entry);
void touch_entry(Database& database, const Hash& key);

/// Content as it is stored. Packing and unpacking need no database, and so no lock.
struct Blob {
  int64_t size = 0;
  std::string packed;
};

Blob pack(std::string_view content);
/// Empty unless the blob holds what `content` is the hash of.
std::optional<std::string> unpack(const Blob& blob, const Hash& content);

std::optional<Blob> read_blob(Database& database, const Hash& content);
void write_blob(Database& database, const Hash& content, const Blob& blob);
/// `content` is a hash as it is stored.
void drop_blob_if_unused(Database& database, std::string_view content);

Record<std::string> read_memo(Database& database, const Hash& name);
void write_memo(Database& database, const Memo& memo);
void touch_memo(Database& database, const Hash& name);

}  // namespace baker::cache
