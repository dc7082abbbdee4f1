// The permutations that clients have asked a project's daemons for, kept on disk from one run to the next.
//
// Each is a small file, named by the hash of its line in a usage record. So several daemons can add to one
// log without a lock, and `baker usage` can read or clear it while they run.
#pragma once

#include "config/usage.hpp"

namespace baker::daemon {

class UsageLog {
 public:
  /// The log is in the user's cache folder, under the manifest's real path.
  explicit UsageLog(const Path& manifest);

  /// Any thread may call this. It costs one `stat` if the log has the permutation already.
  Result<void> add(const config::Shader& shader, uint64_t index) const;
  Result<config::UsageRecord> read() const;
  Result<void> clear() const;

 private:
  Path folder_;  ///< Empty for a user who has no cache folder.
};

}  // namespace baker::daemon
