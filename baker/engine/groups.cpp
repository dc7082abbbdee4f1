#include "baker/engine/groups.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "baker/engine/load_reflection.hpp"
#include "baker/engine/unreal.hpp"
#include "compiler/reflect/compare_gl_stages.hpp"
#include "compiler/reflect/compare_stages.hpp"

namespace baker::engine {
namespace {

/// For each choice of the axes that two shaders share, one permutation for each distinct reflection.
using Examples = std::map<std::vector<std::string_view>, std::map<Hash, const config::Permutation*>>;

class GroupChecker {
 public:
  GroupChecker(Engine& engine, const config::Project& project, const ReflectionOf& reflection_of)
      : engine_(engine), project_(project), reflection_of_(reflection_of) {}

  void compare(const config::Group& group, const Selection& first, const Selection& second, bool feeds) {
    std::vector<std::string> shared;
    for (const config::Axis& axis : first.shader->axes) {
      if (config::find_axis(second.shader->axes, axis.name)) shared.push_back(axis.name);
    }
    Examples firsts = examples_of(first, shared);
    std::set<std::pair<Hash, Hash>> compared;
    for (const auto& [choice, seconds] : examples_of(second, shared)) {
      for (const auto& [first_hash, one] : firsts[choice]) {
        for (const auto& [second_hash, other] : seconds) {
          if (!compared.emplace(first_hash, second_hash).second) continue;
          const Reflection& earlier = reflection(first, *one, first_hash);
          const Reflection& later = reflection(second, *other, second_hash);
          const auto report = [&](const Diagnostic& each, const std::string& place) {
            if (!said_.emplace(first.shader->name, second.shader->name, place + each.message).second) return;
            problems.push_back(
                {{each.severity, project_.file_of(group.place), group.place.line, group.place.column,
                  fmt::format("in the group {}, {}; for example, {} with {}", place, each.message,
                              label(first, *one), label(second, *other))}});
          };
          const std::vector<Diagnostic> mismatches = compare_stages(earlier, later, feeds);
          for (const Diagnostic& each : mismatches) report(each, group.name);
          if (has_errors(mismatches)) continue;
          const std::string& backend = first.shader->backend;
          for (const Diagnostic& each : compare_gl_stages(earlier, later, feeds))
            report(each, backend.empty() ? group.name : group.name + " for the backend " + backend);
        }
      }
    }
  }

  std::vector<Problem> problems;

 private:
  static std::string label(const Selection& selection, const config::Permutation& permutation) {
    const config::Shader& shader = *selection.shader;
    return shader.axes.empty()
               ? shader.name
               : fmt::format("{} ({})", shader.name, config::describe(shader, permutation.index));
  }

  Examples examples_of(const Selection& selection, const std::vector<std::string>& shared) const {
    const config::Shader& shader = *selection.shader;
    Examples examples;
    for (const config::Permutation& each : selection.permutations) {
      std::vector<std::string_view> choice;
      for (const std::string& name : shared)
        choice.emplace_back(shader.axes[*config::find_axis(shader.axes, name)].value_in(each.index).name);
      if (const std::optional<Hash> hash = reflection_of_(shader, each.index))
        examples[choice].try_emplace(*hash, &each);
    }
    return examples;
  }

  const Reflection& reflection(const Selection& selection, const config::Permutation& permutation,
                               const Hash& hash) {
    const auto [known, is_new] = reflections_.try_emplace(hash);
    if (is_new) {
      known->second = load_reflection(engine_, project_, *selection.shader, permutation, hash)
                          .value_or(Reflection{.incomplete = true});
    }
    return known->second;
  }

  Engine& engine_;
  const config::Project& project_;
  const ReflectionOf& reflection_of_;
  std::map<Hash, Reflection> reflections_;
  /// Two shaders and a message. A mismatch that several backends have is reported once.
  std::set<std::tuple<std::string, std::string, std::string>> said_;
};

}  // namespace

std::vector<Problem> check_groups(Engine& engine, const config::Project& project,
                                  const std::vector<Selection>& shaders, const ReflectionOf& reflection_of) {
  GroupChecker checker(engine, project, reflection_of);
  for (const config::Group& group : project.groups) {
    std::vector<const Selection*> stages;
    for (const size_t at : group.stages) {
      const auto found = std::ranges::find(shaders, &project.shaders[at], &Selection::shader);
      if (found != shaders.end()) stages.push_back(&*found);
    }
    for (size_t second = 1; stages.size() == group.stages.size() && second < stages.size(); ++second) {
      for (size_t first = 0; first < second; ++first)
        checker.compare(group, *stages[first], *stages[second],
                        first + 1 == second && stages[first]->shader->stage < Stage::rgen);
    }
  }
  return std::move(checker.problems);
}

std::vector<Problem> problems_of_check(Engine& engine, const config::Project& project,
                                       const std::vector<Selection>& shaders, const Report& report) {
  const auto reflection_of = [&](const config::Shader& shader, uint64_t index) {
    const auto selection = std::ranges::find(shaders, &shader, &Selection::shader);
    const auto& all = selection->permutations;
    const Outcome& outcome =
        report.shaders[selection - shaders.begin()]
            .outcomes[std::ranges::lower_bound(all, index, {}, &config::Permutation::index) - all.begin()];
    return outcome.succeeded() ? std::optional(outcome.reflection()) : std::nullopt;
  };
  std::vector<Problem> problems = excuse_not_checkable(report.problems());
  std::ranges::move(check_groups(engine, project, shaders, reflection_of), std::back_inserter(problems));
  return problems;
}

}  // namespace baker::engine
