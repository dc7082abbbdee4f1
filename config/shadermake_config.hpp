// The config files of NVIDIA's ShaderMake. docs/migrating.md describes them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/project.hpp"
#include "support/diagnostic.hpp"

namespace baker::config {

/// One permutation: a line of the file, with one choice made in each pair of braces.
struct ShaderMakeLine {
  uint32_t number = 0;
  std::string source;
  Stage stage = Stage::vert;
  std::string entry = "main";
  std::vector<std::string> defines;  ///< As written: "NAME" or "NAME=value".
  std::optional<std::string> folder;
  std::string suffix;
  std::optional<uint32_t> optimization;
  std::string shader_model;  ///< As "6_5". It is empty for the command line's.
  std::vector<std::string> dxil_options;
  std::vector<std::string> spirv_options;

  /// The path of its outputs below the output folder, without a hash or an extension.
  Path stem(bool is_flat) const;
};

struct ShaderMakeConfig {
  std::vector<ShaderMakeLine> lines;
  std::vector<Diagnostic> diagnostics;
};

/// `#ifdef NAME` holds if one of `defines`, those of the command line, is exactly NAME. `path` is for
/// messages.
ShaderMakeConfig parse_shadermake_config(std::string_view text, const std::string& path,
                                         std::span<const std::string> defines);

bool is_shadermake_model(std::string_view text);

}  // namespace baker::config
