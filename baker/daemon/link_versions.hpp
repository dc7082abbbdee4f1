// Lets a client tell whether the stages that it has fetched one by one were linked from the same files.
#pragma once

#include <map>
#include <mutex>

#include "baker/daemon/status_table.hpp"

namespace baker::daemon {

/// Any thread may call it.
class LinkVersions {
 public:
  /// Two answers about one link set get the same number only if they agree on every file that both depend on.
  uint64_t version_of(const ProjectPointer& project, uint32_t link_set,
                      const engine::Dependencies& dependencies);

 private:
  /// What all the answers with this number have seen.
  struct Version {
    uint64_t number = 0;
    std::map<Path, engine::FileState> files;
  };

  std::mutex mutex_;
  ProjectPointer project_;
  std::map<uint32_t, Version> latest_;
  uint64_t count_ = 0;
};

}  // namespace baker::daemon
