// The local store: keys to results, and content hashes to bytes. docs/cache.md has the schema.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/hash.hpp"

namespace baker::cache {

/// What one compile gave.
struct Entry {
  Hash binary;                      ///< `hash_bytes` of the binary.
  std::string warnings;             ///< Bytes that the cache does not look into.
  std::string unoptimized_because;  ///< Empty unless optimizing was given up.
  bool shareable = true;            ///< False when it holds source text or debug information.
  Hash reflection;                  ///< `hash_bytes` of the reflection, or `Hash{}` for none.
  std::string signer;               ///< Empty when it was compiled here. Otherwise see `Trust`.

  bool operator==(const Entry&) const = default;
};

struct NewEntry {
  Hash key;
  Entry entry;
  std::string_view binary;      ///< The bytes that `entry.binary` is the hash of.
  std::string_view reflection;  ///< The same for `entry.reflection`.
};

/// A record that its writer may replace, such as what a bake knew of its inputs.
struct Memo {
  Hash name;
  std::string_view bytes;
};

/// Whether a damaged file is set aside, for a new one to take its place.
enum class Repairs : bool { no, yes };

/// Any number of threads and processes may use one file. Nothing here fails: whatever is damaged,
/// busy, full or from a newer release becomes a miss or a write that is dropped, and one warning.
class Cache {
 public:
  using Warn = std::function<void(const std::string& message)>;

  /// The file and its folder are opened, or made, on first use. With an empty path the cache lasts only as
  /// long as this object. `warn` is called at most once, on any thread, and must not use the cache.
  Cache(std::string path, Warn warn, Repairs repairs = Repairs::yes);
  ~Cache();
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  /// The content of a hit may still turn out to be lost.
  std::optional<Entry> find(const Hash& key);

  /// The bytes with this hash, checked against it. When they are lost, compile again and `store`.
  std::optional<std::string> read(const Hash& content);

  /// Stores all in one transaction, compressing on the calling thread. The first result under a key wins
  /// for as long as it is whole, unless it came from elsewhere.
  void store(std::span<const NewEntry> entries);

  /// Checked against a checksum, like everything else.
  std::optional<std::string> recall(const Hash& name);
  /// Stores all in one transaction. The last writer wins.
  void remember(std::span<const Memo> memos);

  /// Keeps these from eviction for longer.
  void note_use(std::span<const Hash> keys, std::span<const Hash> memos = {});
  /// If the file is larger than `limit`, removes what was used longest ago until it has `target` bytes, and
  /// gives the space back. Returns the number of entries and memos removed.
  uint64_t evict(uint64_t limit, uint64_t target);
  /// The same with the user's limit, and room to grow.
  void keep_within_limit();

  const std::string& path() const;
  /// How many operations on this object have met damage, or been refused by SQLite.
  uint64_t faults() const;

 private:
  class Store;
  std::unique_ptr<Store> store_;
};

}  // namespace baker::cache
