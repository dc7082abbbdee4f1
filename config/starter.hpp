// A first manifest for a folder of shaders.
#pragma once

#include <string>

#include "support/result.hpp"

namespace baker::config {

struct Starter {
  std::string text;
  size_t shaders = 0;
};

/// Lists every shader in `folder` and below, with paths relative to `manifest_folder`. Only the author knows
/// which macros are meant to vary, so those that a shader tests become axes in comments.
Result<Starter> starter_manifest(const std::string& folder, const std::string& manifest_folder);

}  // namespace baker::config
