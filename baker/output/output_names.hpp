// The paths of a bake's files below the output folder: `[backend/]name/index.ext`, or the manifest's
// `output`.
#pragma once

#include <set>

#include "baker/engine/engine.hpp"

namespace baker::output {

/// If the pattern has no `{ext}`, a reflection or a PDB adds its extension to the name of the code.
Path output_path(const config::Shader& shader, const config::Permutation& permutation,
                 std::string_view format);
/// The same for the permutation's code.
Path code_path(const config::Shader& shader, const config::Permutation& permutation);

/// Whether the manifest names the file of any of the shader's permutations.
bool has_output_pattern(const config::Shader& shader);

/// The folders that the files of these permutations are in.
std::set<Path> output_folders(std::span<const engine::Selection> shaders);

/// What is known of the place that a bake writes to.
struct Destination {
  Path folder;  ///< Empty for a check that writes nothing.
  bool has_reflections = false;
  std::vector<Path> other_files;  ///< The cache, and the command's other outputs.
};

/// Fails if a pattern gives a path that cannot be written on every system, gives one path to two files,
/// or could replace a source.
/// It looks at all shaders, since a bake of one must not overwrite the file of another.
Result<void> check_output_names(const config::Project& project, const Destination& destination = {});

}  // namespace baker::output
