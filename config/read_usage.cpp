// Narrows a project to the permutations of its usage records, which may be older than its axes.
#include <algorithm>

#include "config/reader.hpp"
#include "config/usage.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

namespace baker::config {
namespace {

UsageRecord read_records(Reader& reader, Project& project) {
  UsageRecord record;
  for (const Path& path : reader.settings().usage_records) {
    const Result<std::string> text = read_file(path);
    if (!text) {
      reader.report({.message = text.error().message});
      continue;
    }
    project.inputs.push_back({path, hash_bytes(*text)});
    if (const auto parsed = parse_usage_record(*text, path, record); !parsed) reader.report(parsed.error());
  }
  return record;
}

/// An axis that is gone is ignored, and a new one takes its default, as it does in a request.
std::optional<uint64_t> index_now(const Shader& shader, const UsedPermutation& used,
                                  std::set<std::string>& warnings) {
  std::vector<AxisChoice> choices;
  for (const Axis& axis : shader.axes) {
    const auto value = used.values.find(axis.name);
    if (value == used.values.end()) {
      warnings.insert(fmt::format("a usage record of {} has no {}, so it takes the default, {}", shader.name,
                                  axis.name, axis.values[axis.default_value].name));
    } else if (axis.find_value(value->second)) {
      choices.push_back({axis.name, value->second});
    } else {
      warnings.insert(
          fmt::format("a usage record of {} has {}={}, which is no longer a value, so it is left out",
                      shader.name, axis.name, quote(value->second)));
      return std::nullopt;
    }
  }
  const Result<Permutation> permutation = select(shader, choices);
  return permutation ? std::optional(permutation->index) : std::nullopt;
}

}  // namespace

void keep_used_permutations(Reader& reader, Project& project) {
  if (reader.settings().usage_records.empty()) return;
  const UsageRecord record = read_records(reader, project);
  std::set<std::string_view> unknown;
  for (const UsedPermutation& each : record) unknown.insert(each.shader);
  for (const std::string& name : project.skipped) unknown.erase(name);

  for (Shader& shader : project.shaders) {
    unknown.erase(shader.name);
    std::set<uint64_t> indices;
    std::set<std::string> warnings;
    for (auto used = record.lower_bound({shader.name}); used != record.end() && used->shader == shader.name;
         ++used) {
      if (const std::optional<uint64_t> index = index_now(shader, *used, warnings)) indices.insert(*index);
    }
    shader.listed.emplace(indices.begin(), indices.end());
    for (const std::string& each : warnings) reader.warn(shader.place, each);
  }
  for (const std::string_view name : unknown)
    reader.warn({}, fmt::format("a usage record has the shader {}, which the manifest lacks", quote(name)));
}

}  // namespace baker::config
