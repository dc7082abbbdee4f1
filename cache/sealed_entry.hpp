// An entry as it travels: its content, and a signed record that binds its key to the SHA-256 of that content.
#pragma once

#include "cache/cache.hpp"
#include "cache/keys.hpp"

namespace baker::cache {

/// Of a sealed entry, and of each of its parts once decompressed.
inline constexpr size_t max_shared_bytes = 64 << 20;

struct WholeEntry {
  Hash key;
  Entry entry;
  std::string binary;
  std::string reflection;

  NewEntry view() const { return {key, entry, binary, reflection}; }
};

/// Fills in the content hashes.
WholeEntry make_whole_entry(const Hash& key, Entry entry, std::string binary, std::string reflection);

/// Whether it may leave this machine. What the optimizer gave up on never does.
bool may_share(const Entry& entry, const Trust& trust);
/// Empty if the cache has lost a part.
std::optional<WholeEntry> with_content(Cache& cache, const Hash& key, Entry entry);

/// The entry under `key`, signed with the own key, if it was compiled here and may be shared.
std::optional<std::string> seal(Cache& cache, const Hash& key, const Trust& trust);

/// Fails with words that follow "it is". Without `trust`, any signature will do that holds, or none.
Result<WholeEntry> unseal(std::string_view sealed, const Hash& key, const Trust* trust);

}  // namespace baker::cache
