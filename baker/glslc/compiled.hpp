#pragma once

#include <algorithm>

#include "baker/engine/project_files.hpp"

namespace baker::glslc {

/// What became of one input.
struct Compiled {
  std::vector<std::string> files;  ///< Those that were read, the input first.
  std::vector<Diagnostic> diagnostics;
  std::string output;                     ///< The binary, or the text that the mode asks for.
  std::vector<engine::KnownFile> inputs;  ///< With the paths that were looked at in vain.

  /// Whether this process sees the same files now.
  bool is_current() {
    engine::ProjectFiles now(".");
    return std::ranges::all_of(inputs, [&](engine::KnownFile& file) { return now.is_unchanged(file); });
  }
};

}  // namespace baker::glslc
