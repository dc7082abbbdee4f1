#include "baker/engine/problems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/json_text.hpp"

namespace baker::engine {
namespace {

constexpr size_t most_labels = 8;

/// Which axes have one value throughout a set of permutations.
class Agreement {
 public:
  explicit Agreement(const config::Shader& shader) : shader_(&shader), agrees_(shader.axes.size(), true) {}

  /// Adding the latest again changes nothing.
  void add(uint64_t index) {
    if (count_ != 0 && index == latest_) return;
    for (size_t axis = 0; axis < agrees_.size() && count_ != 0; ++axis) {
      const config::Axis& each = shader_->axes[axis];
      if (each.position_in(index) != each.position_in(latest_)) agrees_[axis] = false;
    }
    latest_ = index;
    ++count_;
    for (const std::string& label : shader_->labels_of(index)) {
      if (labels_.size() < most_labels) labels_.push_back(label);
    }
  }

  Affected among(const Agreement& all) const {
    Affected affected{.shader = shader_->name, .count = count_, .total = all.count_, .labels = labels_};
    for (size_t axis = 0; axis < agrees_.size(); ++axis) {
      const config::Axis& each = shader_->axes[axis];
      if (agrees_[axis] && !all.agrees_[axis])
        affected.shared.push_back({each.name, each.value_in(latest_).name});
    }
    if (affected.shared.empty() && count_ < all.count_)
      affected.example = config::describe(*shader_, latest_);
    return affected;
  }

 private:
  const config::Shader* shader_;
  std::vector<bool> agrees_;
  uint64_t count_ = 0;
  uint64_t latest_ = 0;
  std::vector<std::string> labels_;
};

std::string to_string(const Affected& affected) {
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

std::string to_json(const std::vector<config::AxisChoice>& choices) {
  std::string members;
  for (const config::AxisChoice& choice : choices)
    members += (members.empty() ? "" : ", ") + json_string(choice.axis) + ": " + json_string(choice.value);
  return '{' + members + '}';
}

std::string to_json(const Affected& affected) {
  return fmt::format(R"({{"shader": {}, "permutations": {}, "of": {}, "shared": {}{}}})",
                     json_string(affected.shader), affected.count, affected.total, to_json(affected.shared),
                     affected.labels.empty() ? "" : R"(, "labels": )" + json_strings(affected.labels));
}

}  // namespace

std::vector<Problem> find_problems(const config::Project& project, const config::Shader& shader,
                                   std::span<const config::Permutation> permutations,
                                   std::span<const Outcome> outcomes) {
  Agreement all(shader);
  std::map<Diagnostic, Agreement> hit;
  std::vector<decltype(hit)::const_iterator> order;
  for (size_t at = 0; at < permutations.size(); ++at) {
    all.add(permutations[at].index);
    for (const Diagnostic& diagnostic : outcomes[at].diagnostics()) {
      const auto [found, is_new] = hit.try_emplace(diagnostic, shader);
      if (is_new) order.emplace_back(found);
      found->second.add(permutations[at].index);
    }
  }
  std::vector<Problem> problems;
  for (const auto& each : order) {
    problems.push_back({each->first, {each->second.among(all)}});
    problems.back().diagnostic.file = project.resolve(each->first.file);
    problems.back().virtual_file = config::virtual_path(shader.options.mounts, each->first.file);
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
                        std::move(problem.source_line),
                        std::move(problem.virtual_file)});
    std::ranges::move(problem.affected, std::back_inserter(merged[found->second].affected));
  }
  return merged;
}

std::string to_string(const Problem& problem) {
  return to_string(problem.diagnostic) + whom_it_hits(problem);
}

std::string whom_it_hits(const Problem& problem) {
  constexpr size_t most_shaders = 4;
  const size_t count = problem.affected.size();
  const size_t shown = count > most_shaders ? most_shaders - 1 : count;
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

std::string to_json(std::span<const Problem> problems) {
  std::vector<std::string> items;
  for (const Problem& problem : problems) {
    const auto& [diagnostic, affected, source_line, virtual_file] = problem;
    std::vector<std::string> hits;
    for (const Affected& each : affected) hits.push_back(to_json(each));
    std::string more = source_line ? R"(, "source_line": )" + json_string(*source_line) : "";
    if (!virtual_file.empty()) more += R"(, "virtual_file": )" + json_string(virtual_file);
    if (!affected.empty()) more += R"(, "affects_text": )" + json_string(whom_it_hits(problem).substr(3));
    items.push_back(fmt::format(
        R"({{"severity": "{}", "file": {}, "line": {}, "column": {}, "message": {}, "affects": {}{}}})",
        name_of(diagnostic.severity), json_string(diagnostic.file), diagnostic.line, diagnostic.column,
        json_string(diagnostic.message), json_list(hits), more));
  }
  return json_list(items);
}

std::string check_members_json(const Counts& counts, std::span<const Problem> problems) {
  return fmt::format(
      R"("permutations": {}, "compiled": {}, "passed": {}, "failed": {}, "not_checkable": {}, "diagnostics": {})",
      counts.permutations, counts.compiled, counts.permutations - counts.failed,
      counts.failed - counts.not_checkable, counts.not_checkable, to_json(problems));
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

std::string values_json(const config::Shader& shader, uint64_t index) {
  std::vector<config::AxisChoice> choices;
  for (const config::Axis& axis : shader.axes) choices.push_back({axis.name, axis.value_in(index).name});
  return to_json(choices);
}

}  // namespace baker::engine
