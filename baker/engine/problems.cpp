#include "baker/engine/problems.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace baker::engine {
namespace {

constexpr size_t max_labels = 8;

/// Counts a set of permutations, and finds the axes that have one value in all of them.
class PermutationSummary {
 public:
  explicit PermutationSummary(const config::Shader& shader)
      : shader_(&shader), has_one_value_(shader.axes.size(), true) {}

  /// Adding the latest again changes nothing.
  void add(uint64_t index) {
    if (count_ != 0 && index == latest_) return;
    for (size_t axis = 0; axis < has_one_value_.size() && count_ != 0; ++axis) {
      const config::Axis& each = shader_->axes[axis];
      if (each.position_in(index) != each.position_in(latest_)) has_one_value_[axis] = false;
    }
    latest_ = index;
    ++count_;
    for (const std::string& label : shader_->labels_of(index)) {
      if (labels_.size() < max_labels) labels_.push_back(label);
    }
  }

  Affected among(const PermutationSummary& all) const {
    Affected affected{.shader = shader_->name, .count = count_, .total = all.count_, .labels = labels_};
    if (!shader_->backend.empty()) affected.backends = {shader_->backend};
    for (size_t axis = 0; axis < has_one_value_.size(); ++axis) {
      const config::Axis& each = shader_->axes[axis];
      if (has_one_value_[axis] && !all.has_one_value_[axis])
        affected.shared.push_back({each.name, each.value_in(latest_).name});
    }
    if (affected.shared.empty() && count_ < all.count_)
      affected.example = config::describe(*shader_, latest_);
    return affected;
  }

 private:
  const config::Shader* shader_;
  std::vector<bool> has_one_value_;
  uint64_t count_ = 0;
  uint64_t latest_ = 0;
  std::vector<std::string> labels_;
};

std::string describe_permutations(const Affected& affected) {
  if (affected.total == 1) return "in " + affected.shader;
  if (affected.count == affected.total)
    return fmt::format("in all {} permutations of {}", affected.total, affected.shader);
  std::string text =
      fmt::format("in {} of {} permutations of {}", affected.count, affected.total, affected.shader);
  if (affected.shared.empty()) return text + ", such as " + affected.example;
  text += affected.count == 1 ? ", with" : ", all with";
  for (const config::AxisChoice& choice : affected.shared)
    text += fmt::format(" {}={}", choice.axis, choice.value);
  if (affected.labels.empty()) return text;
  return text + fmt::format(" [{}{}]", fmt::join(affected.labels, ", "),
                            affected.count > affected.labels.size() ? ", ..." : "");
}

std::string to_string(const Affected& affected) {
  const std::vector<std::string>& backends = affected.backends;
  if (backends.empty()) return describe_permutations(affected);
  return fmt::format("{}, for the backend{} {}", describe_permutations(affected),
                     backends.size() > 1 ? "s" : "", fmt::join(backends, ", "));
}

/// One entry stands for all the backends in which the same permutations are affected.
void add_affected(std::vector<Affected>& all, Affected added) {
  const auto same = std::ranges::find_if(all, [&](const Affected& each) {
    return !added.backends.empty() && each.shader == added.shader &&
           describe_permutations(each) == describe_permutations(added);
  });
  if (same == all.end()) return all.push_back(std::move(added));
  std::ranges::move(added.backends, std::back_inserter(same->backends));
  std::ranges::sort(same->backends);
}

}  // namespace

void Problem::change_paths(const std::function<std::string(const std::string&)>& change) {
  diagnostic.file = change(diagnostic.file);
  for (IncludeSite& site : annotation.included_from) site.file = change(site.file);
  for (DiagnosticNote& note : annotation.notes) {
    if (!note.file.empty()) note.file = change(note.file);
  }
}

Problem to_problem(const config::Project& project, const AnnotatedDiagnostic& message) {
  Problem problem{.diagnostic = message.diagnostic, .annotation = message.annotation};
  problem.change_paths([&](const std::string& path) { return project.display(path).string(); });
  return problem;
}

std::vector<Problem> find_problems(const config::Project& project, const config::Shader& shader,
                                   std::span<const config::Permutation> permutations,
                                   std::span<const Outcome> outcomes) {
  PermutationSummary all(shader);
  std::map<Diagnostic, PermutationSummary> hit;
  std::vector<const AnnotatedDiagnostic*> order;
  for (size_t at = 0; at < permutations.size(); ++at) {
    all.add(permutations[at].index);
    for (const AnnotatedDiagnostic& message : outcomes[at].annotated()) {
      const auto [found, is_new] = hit.try_emplace(message.diagnostic, shader);
      if (is_new) order.push_back(&message);
      found->second.add(permutations[at].index);
    }
  }
  std::vector<Problem> problems;
  for (const AnnotatedDiagnostic* each : order) {
    Problem& added = problems.emplace_back(to_problem(project, *each));
    added.affected = {hit.at(each->diagnostic).among(all)};
    added.virtual_file = config::virtual_path(shader.options.mounts, each->diagnostic.file);
  }
  return problems;
}

std::vector<Problem> merge_problems(std::vector<Problem> problems) {
  std::vector<Problem> merged;
  std::map<Diagnostic, size_t> position_of;
  for (Problem& problem : problems) {
    const auto [found, is_new] = position_of.try_emplace(problem.diagnostic, merged.size());
    if (is_new)
      merged.push_back({std::move(problem.diagnostic),
                        {},
                        std::move(problem.annotation),
                        std::move(problem.virtual_file)});
    for (Affected& each : problem.affected) add_affected(merged[found->second].affected, std::move(each));
  }
  return merged;
}

std::string describe_affected(const Problem& problem) {
  constexpr size_t max_shaders = 4;
  const size_t count = problem.affected.size();
  const size_t shown = count > max_shaders ? max_shaders - 1 : count;
  std::string text;
  uint64_t others = 0;
  for (size_t at = 0; at < count; ++at) {
    if (at < shown) {
      text += "\n  " + to_string(problem.affected[at]);
    } else {
      others += problem.affected[at].count;
    }
  }
  if (shown < count) text += fmt::format("\n  in {} permutations of {} more shaders", others, count - shown);
  return text;
}

std::vector<Problem> as_problems(std::span<const Diagnostic> diagnostics) {
  std::vector<Problem> problems;
  for (const Diagnostic& each : diagnostics) problems.push_back({each});
  return problems;
}

bool has_error(std::span<const Problem> problems) {
  return std::ranges::any_of(problems,
                             [](const Problem& each) { return each.diagnostic.severity == Severity::error; });
}

}  // namespace baker::engine
