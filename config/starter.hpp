// A first manifest for a folder of shaders.
#pragma once

#include <string>

#include "support/path.hpp"
#include "support/result.hpp"

namespace baker::config {

struct Starter {
  std::string text;
  size_t shaders = 0;
};

/// How a manifest in `manifest_folder` names `folder`.
Path way_from(const Path& manifest_folder, const Path& folder);

/// Lists every shader in `folder` and below, with paths relative to `manifest_folder`. Only the author knows
/// which macros are meant to vary, so those that a shader tests become axes in comments.
Result<Starter> starter_manifest(const std::string& folder, const std::string& manifest_folder);

}  // namespace baker::config
