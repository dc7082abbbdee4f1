// The `only` and `skip` keys of a profile or a backend, which are about all the shaders of a project.
#include <algorithm>

#include "config/glob.hpp"
#include "config/reader.hpp"
#include "config/search.hpp"
#include "config/words.hpp"

namespace baker::config {
namespace {

/// Every axis of the project once, with the values that it has in any shader.
std::vector<Axis> merged_axes(const Project& project) {
  std::vector<Axis> merged;
  for (const Shader& shader : project.shaders) {
    for (const Axis& axis : shader.axes) {
      const auto found = std::ranges::find(merged, axis.name, &Axis::name);
      if (found == merged.end()) {
        merged.push_back(axis);
        continue;
      }
      for (const AxisValue& value : axis.values) {
        if (std::ranges::count(found->values, value.name, &AxisValue::name) == 0)
          found->values.push_back(value);
      }
    }
  }
  return merged;
}

bool concerns(const Rule& rule, const Shader& shader) {
  for (uint32_t axis = 0; axis < shader.axes.size(); ++axis) {
    if (rule.mentions(axis)) return true;
  }
  return false;
}

}  // namespace

std::vector<Rule> read_only_rule(Reader& reader, const Node& node, const Project& project) {
  const std::vector<Axis> project_axes = merged_axes(project);
  if (!reader.rule(node, project_axes)) return {};
  std::vector<Rule> rules;
  bool matches = false;
  for (const Shader& shader : project.shaders) {
    std::optional<Rule> rule = reader.rule(node, shader.axes, project_axes);
    if (!rule) return {};
    matches = matches || (concerns(*rule, shader) && !matches_nothing(shader, *rule));
    rules.push_back(std::move(*rule));
  }
  if (!matches) reader.warn(node.place, fmt::format("the rule {} matches no permutation", quote(node.text)));
  return rules;
}

std::vector<bool> read_skips(Reader& reader, const Node* list, const Project& project) {
  std::vector<bool> skips(project.shaders.size());
  if (list == nullptr) return skips;
  for (const Node* item : reader.items(*list)) {
    const std::optional<std::string> pattern = reader.pattern(*item);
    if (!pattern) continue;
    const std::string for_sources = pattern->contains('/') ? reader.from_root(*item, *pattern) : *pattern;
    bool has_matched = false;
    for (size_t at = 0; at < skips.size(); ++at) {
      const Shader& shader = project.shaders[at];
      if (matches_glob(*pattern, shader.name) || matches_glob(for_sources, shader.source.string()))
        skips[at] = has_matched = true;
    }
    if (!has_matched) reader.warn(item->place, fmt::format("{} matches no shader", quote(*pattern)));
  }
  return skips;
}

}  // namespace baker::config
