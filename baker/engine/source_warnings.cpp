#include "baker/engine/source_warnings.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace baker::engine {
namespace {

bool mentions(const config::Rule& rule, uint32_t axis) {
  if (rule.kind == config::Rule::Kind::test) return rule.axis == axis;
  return std::ranges::any_of(rule.operands, [&](const config::Rule& each) { return mentions(each, axis); });
}

bool gates_another_axis(const config::Shader& shader, uint32_t axis) {
  return std::ranges::any_of(shader.axes,
                             [&](const auto& each) { return each.when && mentions(*each.when, axis); });
}

/// Such an axis has a use even if no source reads it.
bool is_used_by_rules(const config::Shader& shader, uint32_t axis) {
  return std::ranges::any_of(shader.overrides, [&](const auto& each) { return mentions(each.when, axis); }) ||
         gates_another_axis(shader, axis);
}

struct UseInPermutation {
  const MacroUse* use = nullptr;
  size_t permutation = 0;
};
using Uses = std::map<std::string_view, UseInPermutation>;

bool is_word(const config::AxisValue& value) {
  return value.macros.size() == 1 && value.macros[0].value == value.name &&
         std::isalpha(static_cast<unsigned char>(value.name[0])) != 0;
}

bool is_read(const config::Axis& axis, const Uses& uses) {
  return axis.constant_id || std::ranges::any_of(axis.values, [&](const config::AxisValue& value) {
           return std::ranges::any_of(value.macros,
                                      [&](const auto& macro) { return uses.contains(macro.name); });
         });
}

/// In glslc the pragma wins over the file's name, and in a bake it does not, so the user may expect another
/// binary.
std::vector<Diagnostic> stage_warnings(const config::Project& project, const config::Shader& shader,
                                       std::span<const std::shared_ptr<const SourceSummary>> summaries) {
  for (const std::shared_ptr<const SourceSummary>& summary : summaries) {
    if (!summary || summary->declared_stage.value_or(shader.stage) == shader.stage) continue;
    return {{Severity::warning, project.file_of(shader.place), shader.place.line, shader.place.column,
             fmt::format(
                 "{} is baked as {}, but its #pragma shader_stage says {}; change its 'stage', or the pragma",
                 shader.name, name_of(shader.stage), name_of(*summary->declared_stage))}};
  }
  return {};
}

Hash code_of(const Outcome& outcome) { return outcome.code(); }
Hash key_of(const Outcome& outcome) { return outcome.key; }

/// Whether some permutations differ only in this axis, and all that do have the same `result`.
bool changes_nothing(const config::Axis& axis, const Selection& selection, std::span<const Outcome> outcomes,
                     Hash (*result)(const Outcome&)) {
  std::map<uint64_t, Hash> results;  // By the other axes' values.
  for (size_t at = 0; at < outcomes.size(); ++at) {
    const uint64_t index = selection.permutations[at].index;
    const auto known =
        results.try_emplace(index - axis.position_in(index) * axis.stride, result(outcomes[at])).first;
    if (!outcomes[at].succeeded() || known->second != result(outcomes[at])) return false;
  }
  return results.size() < outcomes.size();
}

/// A linked stage may have an axis only so that it pairs with fewer permutations of another.
bool chooses_partners(const config::Project& project, const config::Shader& shader,
                      const config::Axis& axis) {
  return shader.is_linked && std::ranges::any_of(project.shaders, [&](const config::Shader& other) {
           return &other != &shader && other.link_set == shader.link_set &&
                  config::find_axis(other.axes, axis.name);
         });
}

}  // namespace

bool is_idle_axis(uint32_t position, const Selection& selection, std::span<const Outcome> outcomes) {
  const config::Axis& axis = selection.shader->axes[position];
  if (!changes_nothing(axis, selection, outcomes, code_of)) return false;
  std::set<Hash> binaries;
  std::map<uint32_t, std::set<Hash>> binaries_by_value;
  for (size_t at = 0; at < outcomes.size(); ++at) {
    binaries.insert(outcomes[at].code());
    binaries_by_value[axis.position_in(selection.permutations[at].index)].insert(outcomes[at].code());
  }
  // Without the axis, only its default would remain. A `when` also lets its other values change a request.
  const bool is_gate = gates_another_axis(*selection.shader, position);
  return std::ranges::all_of(binaries_by_value, [&](const auto& each) {
    return each.second.size() == binaries.size() || (!is_gate && each.first != axis.default_value);
  });
}

std::vector<Problem> find_source_warnings(const config::Project& project, const Selection& selection,
                                          std::span<const std::string> names,
                                          std::span<const std::shared_ptr<const SourceSummary>> summaries,
                                          std::span<const Outcome> outcomes,
                                          const WarningAnnotator& annotate) {
  const config::Shader& shader = *selection.shader;
  Uses uses;
  // A profile or a backend may leave out the permutations that read an axis, and an error may come before the
  // reading.
  bool seen_all = !project.is_narrowed && !shader.is_narrowed_by_backend && !summaries.empty();
  for (size_t at = 0; at < summaries.size(); ++at) {
    const std::shared_ptr<const SourceSummary>& summary = summaries[at];
    seen_all = seen_all && summary && !has_errors(summary->diagnostics);
    if (!summary) continue;
    for (const MacroUse& use : summary->macros) {
      UseInPermutation& kept = uses[names[use.define]];
      if (kept.use == nullptr || (use.tested && !kept.use->tested)) kept = {&use, at};
    }
  }

  // So may a macro that another backend defines differently.
  seen_all &= std::ranges::none_of(shader.backend_macros,
                                   [&](const std::string& name) { return uses.contains(name); });

  std::vector<Problem> warnings = as_problems(stage_warnings(project, shader, summaries));
  for (uint32_t at = 0; at < shader.axes.size(); ++at) {
    const config::Axis& axis = shader.axes[at];
    const auto warn = [&](std::string message) {
      warnings.push_back({{Severity::warning, project.file_of(axis.place), axis.place.line, axis.place.column,
                           std::move(message)}});
    };
    if (seen_all && !is_used_by_rules(shader, at) && !chooses_partners(project, shader, axis)) {
      if (!is_read(axis, uses)) {
        warn(fmt::format("{} never reads the axis {}", shader.name, axis.name));
      } else if (axis.constant_id && changes_nothing(axis, selection, outcomes, code_of)) {
        warn(fmt::format("{} never reads the axis {}: it uses no constant with constant_id = {}", shader.name,
                         axis.name, *axis.constant_id));
      } else if (std::ranges::all_of(axis.values, is_word) &&
                 changes_nothing(axis, selection, outcomes, key_of)) {
        warn(fmt::format("the axis {} changes nothing in {}; to `#if`, each of its words is 0", axis.name,
                         shader.name));
      }
    }
    const auto found = uses.find(axis.name);
    if (axis.kind == config::AxisKind::boolean && !axis.constant_id && found != uses.end() &&
        found->second.use->tested) {
      const auto [use, permutation] = found->second;
      const Diagnostic warning{
          .severity = Severity::warning,
          .file = use->test_file,
          .line = use->test_line,
          .message = fmt::format("the axis {0} is a bool, so it is defined even when it is 0; "
                                 "test it with `#if {0}`, or make it a flag",
                                 axis.name),
          .subject = axis.name};
      warnings.push_back(to_problem(project, annotate(permutation, warning)));
    }
  }
  return warnings;
}

}  // namespace baker::engine
