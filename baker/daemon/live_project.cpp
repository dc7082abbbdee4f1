#include "baker/daemon/live_project.hpp"

#include <algorithm>

#include "support/files.hpp"

namespace baker::daemon {
namespace {

/// Under one text, only the matches of globs can differ.
bool have_same_files(const config::Project& a, const config::Project& b) {
  const auto is_same = [](const config::Shader& x, const config::Shader& y) {
    return x.name == y.name && x.source == y.source;
  };
  return a.globbed_folders == b.globbed_folders && std::ranges::equal(a.shaders, b.shaders, is_same);
}

}  // namespace

LiveProject::Snapshot LiveProject::current() {
  const std::lock_guard lock(mutex_);
  const int64_t moment = wall_clock();
  const std::optional<FileStamp> stamp = stamp_of(manifest_);
  if (stamp && stamp == trusted_stamp_) return snapshot_;
  reload();
  // Globs, and messages such as that of a missing source, depend on more than the text.
  const bool text_decides = snapshot_.diagnostics.empty() && snapshot_.project->globbed_folders.empty();
  trusted_stamp_ = text_decides && stamp && stamp->settled_by(moment) ? stamp : std::nullopt;
  return snapshot_;
}

void LiveProject::reload() {
  Result<std::string> text = read_file(manifest_);
  if (!text) {
    snapshot_.diagnostics = {{.message = text.error().message}};
    return;
  }
  config::LoadedManifest loaded = config::parse_manifest(*text, manifest_, settings_);
  snapshot_.diagnostics = std::move(loaded.diagnostics);
  if (!loaded.project) return;
  if (snapshot_.project && *text == good_text_ && have_same_files(*snapshot_.project, *loaded.project))
    return;
  snapshot_.project = std::make_shared<const config::Project>(std::move(*loaded.project));
  good_text_ = std::move(*text);
}

}  // namespace baker::daemon
