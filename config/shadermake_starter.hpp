// A manifest that bakes the permutations of a ShaderMake config file.
#pragma once

#include "config/shadermake_config.hpp"
#include "config/starter.hpp"

namespace baker::config {

/// What ShaderMake is told on its command line. Paths are relative to the manifest.
struct ShaderMakeSetting {
  Path source_dir;
  std::vector<Path> include_dirs;
  std::vector<std::string> defines;
};

/// The lines with one output become one shader, and the macros in which they differ become its axes.
Starter starter_from_shadermake(std::span<const ShaderMakeLine> lines, const ShaderMakeSetting& setting);

}  // namespace baker::config
