#include "baker/daemon/shared_cache.hpp"

#include "cache/sealed_entry.hpp"

namespace baker::daemon {
namespace {

Hash memo_of(const Hash& key) { return hash_bytes("sealed entry " + key.hex()); }

}  // namespace

Response get_shared_entry(cache::Cache& cache, const cache::Trust& trust, const std::string& digits) {
  const std::optional<Hash> key = Hash::from_hex(digits);
  if (!key) return refusal(400, "a key is 32 hexadecimal digits");
  const Hash memo = memo_of(*key);
  std::optional<std::string> sealed = cache.recall(memo);
  if (!sealed) sealed = cache::seal(cache, *key, trust);
  if (!sealed) return refusal(404, "nothing is shared under this key");
  cache.note_use({&*key, 1}, {&memo, 1});
  return content("application/octet-stream", std::move(*sealed));
}

Response put_shared_entry(cache::Cache& cache, const cache::Trust& trust, const std::string& digits,
                          const std::string& sealed) {
  const std::optional<Hash> key = Hash::from_hex(digits);
  if (!key) return refusal(400, "a key is 32 hexadecimal digits");
  const Result<cache::WholeEntry> whole = cache::unseal(sealed, *key, nullptr);
  if (!whole) return refusal(400, "the entry is " + whole.error().message);
  const uint64_t faults = cache.faults();
  cache.remember({{{memo_of(*key), sealed}}});
  if (trust.accepts(whole->entry.signer)) cache.store({{whole->view()}});
  cache.keep_within_limit();
  return cache.faults() == faults ? Response{.status = 201} : refusal(507, "the cache could not store it");
}

}  // namespace baker::daemon
