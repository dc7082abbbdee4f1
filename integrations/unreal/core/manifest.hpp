// From what the engine says of its shaders to a manifest.
#pragma once

#include <cstdint>
#include <map>

#include "paths.hpp"

namespace baker::unreal {

struct Permutation {
  int32_t id = 0;  ///< The engine's. It becomes a label, and is never worked out here.
  std::map<std::string, std::string> defines;
};

struct ShaderType {
  std::string name;
  std::string virtual_file;
  std::string entry;
  std::string stage;                      ///< As a manifest names it, or empty for one that it lacks.
  std::vector<Permutation> permutations;  ///< The live ones.
};

struct Manifest {
  std::string text;
  size_t shaders = 0;
  size_t permutations = 0;
  std::vector<std::string> left_out;  ///< A sentence for each of the project's shaders that cannot be in it.
};

/// For a file in `folder`. The engine's own shaders are passed over. Each define that differs between
/// permutations becomes an axis.
Manifest make_manifest(const Paths& paths, const std::string& folder, std::vector<ShaderType> shaders);

}  // namespace baker::unreal
