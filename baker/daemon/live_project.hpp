// The manifest as it is now or, while it is broken, as it last was when it was good.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "config/manifest.hpp"
#include "support/file_stamp.hpp"

namespace baker::daemon {

class LiveProject {
 public:
  struct Snapshot {
    /// The same pointer for as long as the project is the same. Null until a manifest has been good.
    std::shared_ptr<const config::Project> project;
    std::vector<Diagnostic> diagnostics;  ///< Of the file as it is now.
  };

  LiveProject(std::string manifest, config::LoadSettings settings)
      : manifest_(std::move(manifest)), settings_(std::move(settings)) {
    settings_.allows_missing_sources = true;
  }

  /// Looks at the disk on each call. For any thread.
  Snapshot current();

 private:
  void reload();

  const std::string manifest_;
  config::LoadSettings settings_;
  std::mutex mutex_;
  Snapshot snapshot_;
  std::string good_text_;
  std::optional<FileStamp> trusted_stamp_;  ///< Set when this alone shows that nothing has changed.
};

}  // namespace baker::daemon
