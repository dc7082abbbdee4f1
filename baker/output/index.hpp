// index.json: what an output folder holds. docs/commands.md shows the format.
#pragma once

#include <map>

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

struct IndexShader {
  std::string stage;
  std::vector<IndexAxis> axes;
  std::map<uint64_t, std::vector<ArtifactRef>> permutations;  ///< The artifacts that have a file.
  std::map<uint64_t, std::vector<std::string>> labels;
  config::Backend backend;  ///< Its name is empty in a project without backends.
};

/// By `id`, so that its text does not depend on the order in which shaders were baked.
using Index = std::map<std::string, IndexShader>;

std::vector<IndexAxis> index_axes(const config::Shader& shader);

/// The name of an artifact's file in its shader's folder.
std::string output_name(uint64_t index, std::string_view format);
/// The file of an artifact, relative to the output folder. `shader` is an `id`.
Path output_path(std::string_view shader, uint64_t index, std::string_view format);

std::string print_index(const Index& index);

/// The index is empty when there is no file, or only the start of one of ours. Any other file that
/// `print_index` would not have written is an error, above all one with a name that leaves the folder.
Result<Index> read_index(const Path& path);

/// Whether some code in `before` is missing from `after`, or differs there.
bool has_outdated_code(const Index& before, const Index& after);

}  // namespace baker::output
