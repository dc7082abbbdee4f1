// The `only` rule of a profile or a backend, which is about all the shaders of a project.
#include <algorithm>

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

}  // namespace baker::config
