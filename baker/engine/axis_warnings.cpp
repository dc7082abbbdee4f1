#include "baker/engine/axis_warnings.hpp"

#include <algorithm>
#include <map>

namespace baker::engine {
namespace {

bool mentions(const config::Rule& rule, uint32_t axis) {
  if (rule.kind == config::Rule::Kind::test) return rule.axis == axis;
  return std::ranges::any_of(rule.operands, [&](const config::Rule& each) { return mentions(each, axis); });
}

/// Such an axis has a use even if no source reads it.
bool steers_the_manifest(const config::Shader& shader, uint32_t axis) {
  return std::ranges::any_of(shader.overrides, [&](const auto& each) { return mentions(each.when, axis); }) ||
         std::ranges::any_of(shader.axes,
                             [&](const auto& each) { return each.when && mentions(*each.when, axis); });
}

using Uses = std::map<std::string_view, const MacroUse*>;

/// Whether its values were compared, and gave the same binaries. A wrong `constant_id` shows in no other way.
bool changes_nothing(const config::Axis& axis, std::span<const config::Permutation> permutations,
                     std::span<const Outcome> outcomes) {
  std::map<uint64_t, Hash> binaries;  // By the other axes' values.
  for (size_t at = 0; at < outcomes.size(); ++at) {
    const uint64_t index = permutations[at].index;
    const auto known =
        binaries.try_emplace(index - axis.position_in(index) * axis.stride, outcomes[at].binary).first;
    if (!outcomes[at].succeeded() || known->second != outcomes[at].binary) return false;
  }
  return binaries.size() < outcomes.size();
}

bool is_read(const config::Axis& axis, const Uses& uses) {
  return axis.constant_id || std::ranges::any_of(axis.values, [&](const config::AxisValue& value) {
           return std::ranges::any_of(value.macros,
                                      [&](const auto& macro) { return uses.contains(macro.name); });
         });
}

}  // namespace

std::vector<Diagnostic> find_axis_warnings(const config::Project& project, const Selection& selection,
                                           std::span<const std::string> names,
                                           std::span<const std::shared_ptr<const SourceSummary>> summaries,
                                           std::span<const Outcome> outcomes) {
  const config::Shader& shader = *selection.shader;
  Uses uses;
  // A profile may leave out the permutations that read an axis, and an error may come before the reading.
  bool seen_all = project.profile.empty() && !summaries.empty();
  for (const std::shared_ptr<const SourceSummary>& summary : summaries) {
    seen_all = seen_all && summary && !has_errors(summary->diagnostics);
    if (!summary) continue;
    for (const MacroUse& use : summary->macros) {
      const MacroUse*& kept = uses[names[use.define]];
      if (kept == nullptr || (use.tested && !kept->tested)) kept = &use;
    }
  }

  std::vector<Diagnostic> warnings;
  for (uint32_t at = 0; at < shader.axes.size(); ++at) {
    const config::Axis& axis = shader.axes[at];
    if (seen_all && !is_read(axis, uses) && !steers_the_manifest(shader, at)) {
      warnings.push_back({Severity::warning, project.manifest, axis.place.line, axis.place.column,
                          fmt::format("{} never reads the axis {}", shader.name, axis.name)});
    }
    if (seen_all && axis.constant_id && changes_nothing(axis, selection.permutations, outcomes)) {
      warnings.push_back({Severity::warning, project.manifest, axis.place.line, axis.place.column,
                          fmt::format("{} never reads the axis {}: it uses no constant with constant_id = {}",
                                      shader.name, axis.name, *axis.constant_id)});
    }
    const auto use = uses.find(axis.name);
    if (axis.kind == config::AxisKind::boolean && !axis.constant_id && use != uses.end() &&
        use->second->tested) {
      warnings.push_back({Severity::warning, project.resolve(use->second->test_file), use->second->test_line,
                          0,
                          fmt::format("the axis {0} is a bool, so it is defined even when it is 0; "
                                      "test it with `#if {0}`, or make it a flag",
                                      axis.name)});
    }
  }
  return warnings;
}

}  // namespace baker::engine
