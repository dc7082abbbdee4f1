// The manifest as it is now or, while it is broken, as it last was when it was good.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "config/manifest.hpp"
#include "support/file_stamp.hpp"

namespace baker::daemon {

using ProjectPointer = std::shared_ptr<const config::Project>;

/// For any thread.
class LiveProject {
 public:
  struct Snapshot {
    /// The same pointer for as long as the project is the same. Null until a manifest has been good.
    ProjectPointer project;
    std::vector<Diagnostic> diagnostics;  ///< Of the file as it is now.
  };
  using Listener = std::function<void(const Snapshot&)>;

  /// Where the manifest may be lacking, the project is empty until one appears.
  LiveProject(const std::string& manifest, config::LoadSettings settings, bool may_lack_manifest);

  /// The real path of the manifest's folder at the start, and its name. Clients find the daemon by it, so
  /// the project is whatever is at this path, however links and folders move.
  const std::string& identity() const { return identity_; }

  /// It hears of the present snapshot, and of each new one before anyone else gets it.
  void set_listener(Listener listener);

  /// Looks at the disk on each call.
  Snapshot current();

  /// The project, if stamps alone show that it still stands. It never reads the manifest or waits.
  ProjectPointer if_unchanged();

 private:
  /// The manifest's, then those of the folders that its globs look in.
  using Stamps = std::vector<std::optional<FileStamp>>;

  Stamps reenter_and_stamp() const;
  void reload();

  std::string start_folder_;
  std::string identity_;
  std::string manifest_;  ///< Leads there too, and is short, since messages start with it.
  config::LoadSettings settings_;
  bool may_lack_manifest_;
  std::mutex mutex_;
  Listener listener_;
  Snapshot snapshot_;
  std::string good_text_;
  std::optional<Stamps> trusted_stamps_;
};

}  // namespace baker::daemon
