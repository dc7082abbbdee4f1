// The manifest as it is now or, while it is broken, as it last was when it was good.
#pragma once

#include "baker/daemon/status_table.hpp"
#include "config/manifest.hpp"

namespace baker::daemon {

/// Any thread may call it.
class LiveProject {
 public:
  struct Snapshot {
    /// The same pointer for as long as the project is the same. Null until a manifest has been good.
    ProjectPointer project;
    std::vector<Diagnostic> diagnostics;    ///< Of the file as it is now.
    std::vector<engine::Problem> problems;  ///< The same, with their lines of source.
  };

  /// Where the manifest may be missing, the project is empty until one appears.
  LiveProject(const Path& manifest, config::LoadSettings settings, bool may_lack_manifest);

  /// The real path of the manifest's folder at the start, and its name. Clients find the daemon by it, so
  /// the project is whatever is at this path, however links and folders move.
  const Path& identity() const { return identity_; }

  /// The table gets the present project, and each new one before anyone else does. Call this before any
  /// other thread uses the object.
  LiveProject& report_to(StatusTable& table);

  /// Checks the manifest and all that it depends on, such as the folders of its globs.
  Snapshot refresh();

  /// Checks only the manifest and those that it includes. That is enough for a shader that they have, whose
  /// source exists and does not decide its stage.
  ProjectPointer for_request();
  /// The same if the files' stamps are enough to tell, and otherwise null. It never reads a file or waits for
  /// one.
  ProjectPointer if_unchanged();

 private:
  ProjectPointer if_current(engine::DependencyChecker::Effort effort);
  /// Adds the included manifests and the usage records to `manifest`.
  Snapshot load(const Snapshot& before, engine::Dependencies& manifest);

  Path identity_;
  Path shown_path_;  ///< Leads there from where the daemon was started, and starts the paths in messages.
  config::LoadSettings settings_;
  bool may_lack_manifest_;
  StatusTable* table_ = nullptr;

  std::mutex refresh_mutex_;  ///< Held while the disk is read. It guards the next two members.
  std::string good_text_;
  /// The folders of globs, the sources that may declare a stage, and the paths that warnings are about. Empty
  /// if the last load may have missed a change.
  std::optional<engine::Dependencies> other_paths_;

  std::mutex mutex_;  ///< Held only to copy the next two.
  Snapshot snapshot_;
  engine::Dependencies manifest_;
};

}  // namespace baker::daemon
