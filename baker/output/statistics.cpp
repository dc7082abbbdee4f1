#include "baker/output/statistics.hpp"

#include <algorithm>
#include <unordered_set>

#include "baker/engine/source_warnings.hpp"
#include "baker/engine/unreal.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/option_table.hpp"
#include "compiler/reflect/resources.hpp"

namespace baker::output {
namespace {

/// Keeps one fact about each distinct binary.
template <class Fact>
class BinaryFacts : public engine::Observer {
 public:
  explicit BinaryFacts(Fact (*examine)(std::string_view)) : examine_(examine) {}

  bool wants(engine::Position, const ArtifactRef& artifact) override {
    const std::scoped_lock lock(mutex_);
    return is_code(artifact.format) && !facts_.contains(artifact.content);
  }

  void finished(engine::Position, const engine::Outcome& outcome, std::span<const Artifact> wanted) override {
    if (wanted.empty()) return;
    Fact fact = examine_(wanted.front().bytes);
    const std::scoped_lock lock(mutex_);
    facts_[outcome.code()] = std::move(fact);
  }

  const Fact& of(const Hash& binary) const { return facts_.at(binary); }

 private:
  Fact (*examine_)(std::string_view);
  std::mutex mutex_;
  std::unordered_map<Hash, Fact> facts_;
};

std::vector<Resource> resources_in(std::string_view bytes) {
  return used_resources(words_of(bytes).value_or(Words())).value_or(std::vector<Resource>());
}

void add_times(ShaderStatistics& statistics, const engine::ShaderReport& report) {
  std::unordered_set<Hash> counted;
  for (const engine::Outcome& outcome : report.outcomes) {
    if (!outcome.succeeded() || !counted.insert(outcome.key).second) continue;
    statistics.seconds += outcome.seconds;
    statistics.untimed += outcome.seconds == 0 ? 1 : 0;
  }
}

std::vector<WastedPermutation> waste_in(const engine::Selection& selection,
                                        const engine::ShaderReport& report) {
  std::vector<WastedPermutation> wasted;
  std::unordered_map<Hash, uint64_t> first_with;
  for (size_t at = 0; at < report.outcomes.size(); ++at) {
    if (!report.outcomes[at].succeeded()) continue;
    const uint64_t index = selection.permutations[at].index;
    const auto [first, is_first] = first_with.try_emplace(report.outcomes[at].code(), index);
    const std::span<const std::string> labels = selection.shader->labels_of(index);
    if (labels.empty() && !is_first) wasted.push_back({index, "", first->second});
    for (size_t label = is_first ? 1 : 0; label < labels.size(); ++label)
      wasted.push_back({index, labels[label], first->second});
  }
  return wasted;
}

ShaderStatistics statistics_of(const engine::Selection& selection, const engine::ShaderReport& report,
                               const BinaryFacts<uint64_t>& sizes) {
  ShaderStatistics statistics{.name = selection.shader->name,
                              .permutations = report.outcomes.size(),
                              .backend = selection.shader->backend};
  std::unordered_set<Hash> seen;
  for (const engine::Outcome& outcome : report.outcomes) {
    if (!outcome.succeeded()) {
      ++(outcome.has(DiagnosticKind::not_checkable) ? statistics.not_checkable : statistics.failed);
    } else if (!seen.insert(outcome.code()).second) {
      ++statistics.duplicates;
    } else {
      statistics.bytes += sizes.of(outcome.code());
      statistics.largest = std::max(statistics.largest, sizes.of(outcome.code()));
    }
  }
  statistics.binaries = seen.size();
  statistics.wasted = waste_in(selection, report);
  for (uint32_t axis = 0; axis < selection.shader->axes.size(); ++axis) {
    if (engine::is_idle_axis(axis, selection, report.outcomes))
      statistics.idle_axes.push_back(selection.shader->axes[axis].name);
  }
  return statistics;
}

LinkSavings link_savings(const engine::ShaderReport& unlinked, const engine::ShaderReport& linked,
                         const BinaryFacts<uint64_t>& sizes) {
  LinkSavings savings;
  for (size_t at = 0; at < linked.outcomes.size(); ++at) {
    if (!unlinked.outcomes[at].succeeded() || !linked.outcomes[at].succeeded()) continue;
    savings.unlinked_bytes += sizes.of(unlinked.outcomes[at].code());
    savings.linked_bytes += sizes.of(linked.outcomes[at].code());
  }
  return savings;
}

std::vector<engine::Selection> only_linked(std::vector<engine::Selection> selections) {
  for (engine::Selection& each : selections) {
    if (!each.shader->is_linked) each.permutations.clear();
  }
  return selections;
}

/// Optimized binaries have no names to tell resources by. The bindings are the same without optimizing.
std::vector<engine::Selection> unoptimized(std::vector<engine::Selection> selections) {
  for (engine::Selection& selection : selections) {
    if (selection.permutations.size() == 1) selection.permutations.clear();
    std::map<std::shared_ptr<const config::Options>, std::shared_ptr<config::Options>> replacements;
    for (config::Permutation& permutation : selection.permutations) {
      std::shared_ptr<config::Options>& options = replacements[permutation.options];
      if (!options) {
        options = std::make_shared<config::Options>(*permutation.options);
        options->settings.push_back(make_setting("optimize", static_cast<uint32_t>(Optimize::none)));
        options->settings.push_back(make_setting("format", static_cast<uint32_t>(FormatId::spirv)));
      }
      permutation.options = options;
    }
  }
  return selections;
}

std::map<std::string, std::set<SetBinding>> moving_resources(
    const engine::ShaderReport& report, const BinaryFacts<std::vector<Resource>>& resources) {
  std::map<std::string, std::set<SetBinding>> bindings;
  for (const engine::Outcome& outcome : report.outcomes) {
    if (!outcome.succeeded()) continue;
    for (const Resource& each : resources.of(outcome.code()))
      bindings[each.name].insert({each.set, each.binding});
  }
  std::erase_if(bindings, [](const auto& each) { return each.first.empty() || each.second.size() < 2; });
  return bindings;
}

/// A cache entry outlives an edit that moves lines, so it holds no place. Compiling with `native` finds it.
void locate(FallBackStatistics& statistics, engine::Engine& engine, const config::Project& project,
            const config::Shader& shader, config::Permutation permutation) {
  auto options = std::make_shared<config::Options>(*permutation.options);
  options->settings.push_back(make_setting("front_end", static_cast<uint32_t>(FrontEndChoice::native)));
  permutation.options = std::move(options);
  const engine::Report report = engine.bake(project, {{&shader, {std::move(permutation)}}});
  for (const engine::Problem& each : report.shaders.front().problems) {
    if (each.diagnostic.severity != Severity::error) continue;
    statistics.file = each.diagnostic.file;
    statistics.line = each.diagnostic.line;
    return;
  }
}

std::vector<FallBackStatistics> fall_backs_in(const engine::Report& report, engine::Engine& engine,
                                              const config::Project& project,
                                              const std::vector<engine::Selection>& selections) {
  std::vector<FallBackStatistics> all;
  std::unordered_set<Hash> counted;
  for (size_t shader = 0; shader < selections.size(); ++shader) {
    const std::vector<engine::Outcome>& outcomes = report.shaders[shader].outcomes;
    for (size_t at = 0; at < outcomes.size(); ++at) {
      if (outcomes[at].fell_back_on.empty()) continue;
      auto found = std::ranges::find(all, outcomes[at].fell_back_on, &FallBackStatistics::construct);
      if (found == all.end()) {
        found = all.insert(all.end(), {outcomes[at].fell_back_on});
        locate(*found, engine, project, *selections[shader].shader, selections[shader].permutations[at]);
      }
      ++found->permutations;
      found->compiles += counted.insert(outcomes[at].key).second ? 1 : 0;
    }
  }
  std::ranges::stable_sort(all, std::greater(), &FallBackStatistics::permutations);
  return all;
}

}  // namespace

Statistics measure(engine::Engine& engine, const config::Project& project,
                   const std::vector<engine::Selection>& selections, engine::Observer& progress) {
  BinaryFacts<uint64_t> sizes([](std::string_view bytes) -> uint64_t { return bytes.size(); });
  const engine::Report baked = engine.bake(project, selections, {.observers = {&sizes, &progress}});
  const engine::Report unlinked =
      engine.bake(project, only_linked(selections), {.observers = {&sizes}, .links = false});
  BinaryFacts<std::vector<Resource>> resources(resources_in);
  const engine::Report named =
      engine.bake(project, unoptimized(selections), {.observers = {&resources, &progress}});

  Statistics statistics{.problems = engine::excuse_not_checkable(baked.problems()),
                        .fall_backs = fall_backs_in(baked, engine, project, selections)};
  for (size_t at = 0; at < selections.size(); ++at) {
    ShaderStatistics& shader =
        statistics.shaders.emplace_back(statistics_of(selections[at], baked.shaders[at], sizes));
    add_times(shader, baked.shaders[at]);
    if (selections[at].shader->is_linked)
      shader.link_savings = link_savings(unlinked.shaders[at], baked.shaders[at], sizes);
    shader.moving_resources = moving_resources(named.shaders[at], resources);
  }
  return statistics;
}

}  // namespace baker::output
