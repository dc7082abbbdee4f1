// Fills the local cache from remote ones, and them from it, on a thread of its own.
#pragma once

#include <future>
#include <memory>

#include "cache/cache.hpp"
#include "cache/keys.hpp"
#include "cache/remote.hpp"

namespace baker::cache {

struct SharingOptions {
  std::vector<Remote> remotes;  ///< In the order in which they are asked.
  Trust trust;

  /// Of all but the secrets.
  Hash fingerprint() const;
};

struct SharingCounts {
  uint64_t hits = 0;
  uint64_t refused = 0;  ///< Entries that were damaged, or not signed by a trusted key.
  uint64_t uploaded = 0;
};

/// For any thread. Nothing here fails: trouble with a remote is a miss, and one warning.
class Sharing {
 public:
  /// `warn` is called on any thread.
  Sharing(SharingOptions options, Cache& cache, Cache::Warn warn);
  /// Waits for the uploads.
  ~Sharing();

  const SharingOptions& options() const;
  SharingCounts counts() const;

  /// Looks for the first of `keys` that some remote has. When the result is true, that is in the cache.
  std::shared_future<bool> fetch(std::vector<Hash> keys);

  /// Whether a remote is likely to have an entry already.
  enum class Age : bool { new_here, old };
  /// Uploads those that may be shared, from the cache. It does not wait.
  void offer(std::span<const Hash> keys, Age age);
  void wait_for_uploads();
  /// Offers what an earlier run may have failed to upload, and waits. A remote that kept it waiting in vain
  /// is left alone for some minutes, or each bake with nothing to do would take a timeout.
  void catch_up(std::span<const Hash> keys);

 private:
  class Exchange;
  Cache& cache_;
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace baker::cache
