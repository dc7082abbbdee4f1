// index.json: what an output folder holds. docs/commands.md shows the format.
#pragma once

#include <map>
#include <unordered_set>

#include "config/project.hpp"
#include "support/artifact.hpp"
#include "support/path.hpp"

namespace baker::output {

inline constexpr const char* index_name = "index.json";

struct IndexAxis {
  std::string name;
  std::vector<std::string> values;
  std::string default_value;

  bool operator==(const IndexAxis&) const = default;
};

struct IndexFile : ArtifactRef {
  Path path;  ///< Relative to the output folder.
};

struct IndexShader {
  std::string stage;
  std::vector<IndexAxis> axes;
  std::map<uint64_t, std::vector<IndexFile>> permutations;  ///< The code's file comes first.
  std::map<uint64_t, std::vector<std::string>> labels;
  config::Backend backend;  ///< Its name is empty in a project without backends.
};

/// By `id`, so that its text does not depend on the order in which shaders were baked.
using Index = std::map<std::string, IndexShader>;

std::vector<IndexAxis> index_axes(const config::Shader& shader);

/// The paths of all its files.
std::unordered_set<Path> paths_in(const Index& index);

std::string print_index(const Index& index);

/// The index is empty when there is no file, or only the start of one of ours. Any other file that
/// `print_index` would not have written is an error, above all one with a name that leaves the folder.
Result<Index> read_index(const Path& path);

/// Whether some code in `before` is missing from `after`, or differs there.
bool has_outdated_code(const Index& before, const Index& after);

}  // namespace baker::output
