// index.json: what an output folder holds. docs/commands.md shows the format.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "config/project.hpp"
#include "support/hash.hpp"
#include "support/result.hpp"

namespace baker::output {

inline constexpr const char* index_name = "index.json";

struct IndexAxis {
  std::string name;
  std::vector<std::string> values;
  std::string default_value;
};

struct IndexShader {
  std::string stage;
  std::vector<IndexAxis> axes;
  std::string extension;                 ///< Of its binaries.
  std::map<uint64_t, Hash> binaries;     ///< By permutation index.
  std::map<uint64_t, Hash> reflections;  ///< The same, if they are written.
  std::map<uint64_t, std::vector<std::string>> labels;
};

/// By name, so that its text does not depend on the order in which shaders were baked.
using Index = std::map<std::string, IndexShader>;

/// An entry with no binaries yet.
IndexShader index_entry(const config::Shader& shader);

inline constexpr const char* reflection_extension = "json";
/// "spv" or "dxil".
const char* extension_of(const config::Shader& shader);

/// Relative to the output folder.
std::string output_path(std::string_view shader, uint64_t index, std::string_view extension);

std::string to_json(const Index& index);
/// Fails for anything that `to_json` would not have written, above all a name that leaves the folder.
Result<Index> parse_index(std::string_view text);
/// Whether it starts as `to_json` does, and is no whole JSON.
bool is_cut_short(std::string_view text);

}  // namespace baker::output
