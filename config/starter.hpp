// A first manifest for a folder of shaders.
#pragma once

#include <string>
#include <vector>

#include "support/path.hpp"
#include "support/result.hpp"

namespace baker::config {

struct Starter {
  std::string text;
  size_t shaders = 0;
  std::vector<std::string> missing_includes;  ///< The names that no folder has.
};

/// What the user knows of the shaders, and gives on the command line.
struct StarterHints {
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;  ///< As after `-D`.
};

/// How a manifest in `manifest_folder` names `folder`.
Path way_from(const Path& manifest_folder, const Path& folder);

/// Lists every shader in `folder` and below, with paths relative to `manifest_folder`. Only the author knows
/// which macros are meant to vary, so those that a shader tests become axes in comments.
Result<Starter> starter_manifest(const std::string& folder, const std::string& manifest_folder,
                                 const StarterHints& hints = {});

}  // namespace baker::config
