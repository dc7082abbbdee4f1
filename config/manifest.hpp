// baker.yaml to Project. docs/manifest.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/project.hpp"
#include "support/diagnostic.hpp"

namespace baker::config {

struct LoadSettings {
  std::string profile;                  ///< A name, or several with commas between them. Empty for none.
  std::span<const OptionSpec> options;  ///< The compiler's `manifest_options()`.
  /// Make a missing source a warning, so that a daemon goes on serving the other shaders.
  bool allows_missing_sources = false;
  std::vector<OptionSetting> from_flags;  ///< They win over all that the manifest sets.
  std::vector<std::string> defines;       ///< `NAME=VALUE` or `NAME`, as after `-D`. They win too.
  std::vector<Path> usage_records;        ///< If there are any, only the permutations in them are kept.
};

struct LoadedManifest {
  std::optional<Project> project;       ///< Empty when there is an error.
  std::vector<Diagnostic> diagnostics;  ///< Errors and warnings, in the order of their files and lines.
  std::vector<Path> missing_paths;      ///< The files and folders whose absence caused a warning.
};

/// The text, unless there is too much of it.
Result<std::string> read_manifest(const std::string& path);

/// Reads the manifest, those that it includes, and the folders that their globs name. It reads a shader only
/// if nothing but its `#pragma shader_stage` can tell its stage.
LoadedManifest load_manifest(const std::string& path, const LoadSettings& settings);

/// The same for a manifest that has been read already.
LoadedManifest parse_manifest(std::string_view text, const std::string& path, const LoadSettings& settings);

}  // namespace baker::config
