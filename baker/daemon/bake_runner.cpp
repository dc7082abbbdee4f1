#include "baker/daemon/bake_runner.hpp"

#include <set>

#include "baker/engine/groups.hpp"
#include "compiler/reflect/reflection_json.hpp"

namespace baker::daemon {
namespace {

/// A request that is quicker than this finishes, so that no stream of saves can starve it.
constexpr std::chrono::milliseconds slow_request(400);

}  // namespace

/// Follows one bake. It reads what the table needs from the disk before the table is locked.
class BakeRunner::Reporter : public engine::Observer {
 public:
  Reporter(BakeRunner& runner, const Revision& revision, const std::vector<engine::Selection>& selections,
           Built* for_request)
      : runner_(runner), revision_(revision), selections_(selections), for_request_(for_request) {}

  void planned(size_t selection, const engine::Dependencies& dependencies) override {
    if (runner_.table_.add_dependencies(revision_, *selections_[selection].shader, dependencies))
      runner_.watcher_.look_again();
  }

  bool wants(engine::Position position, const ArtifactRef& artifact) override {
    const auto& [shader, permutations] = selections_[position.selection];
    const std::optional<ResultSummary> last =
        runner_.table_.latest_result({shader, permutations[position.permutation]});
    return !last || (artifact.content != last->code && artifact.content != last->reflection);
  }

  void finished(engine::Position position, const engine::Outcome& outcome,
                std::span<const Artifact> loaded) override {
    const auto& [shader, permutations] = selections_[position.selection];
    if (for_request_ == nullptr && runner_.table_.is_outdated(revision_, *shader)) return;
    const PermutationRef ref{shader, permutations[position.permutation]};
    const ResultSummary summary = outcome.succeeded() ? summarize(ref, outcome, loaded) : ResultSummary{};
    runner_.table_.record(revision_, ref, outcome, summary);
    if (for_request_ != nullptr) *for_request_ = {.summary = summary};
  }

 private:
  ResultSummary summarize(const PermutationRef& ref, const engine::Outcome& outcome,
                          std::span<const Artifact> loaded) const {
    ResultSummary summary{.code = outcome.code(),
                          .reflection = outcome.reflection(),
                          .compile = outcome.key,
                          .seconds = outcome.seconds};
    const ResultSummary last = runner_.table_.latest_result(ref).value_or(ResultSummary{});
    // Another bake may have replaced the result that made these bytes seem needless.
    const auto bytes_of = [&](const ArtifactRef& artifact) {
      const Artifact* found = find_artifact(loaded, artifact.format);
      return found != nullptr ? found->bytes : runner_.engine_.store().read(artifact.content).value_or("");
    };
    summary.bytes = last.code == summary.code
                        ? last.bytes
                        : static_cast<uint32_t>(bytes_of(outcome.artifacts.front()).size());
    summary.layout = last.reflection == summary.reflection
                         ? last.layout
                         : parse_reflection(bytes_of({reflection_format, summary.reflection}))
                               .value_or(Reflection{})
                               .layout;
    return summary;
  }

  BakeRunner& runner_;
  const Revision& revision_;
  const std::vector<engine::Selection>& selections_;
  Built* for_request_;
};

engine::Report BakeRunner::bake(const Revision& revision, const std::vector<engine::Selection>& selections,
                                DaemonScheduler::Rules rules, std::vector<engine::Observer*> observers) {
  rules.yields_to_requests = true;
  const DaemonScheduler scheduler(foreground_, std::move(rules));
  Reporter reporter(*this, revision, selections, nullptr);
  observers.insert(observers.begin(), &reporter);
  return engine_.bake(*revision.project, selections,
                      {.scheduler = &scheduler, .observers = std::move(observers)});
}

Built BakeRunner::bake_for_request(const ProjectPointer& project, const PermutationRef& ref,
                                   std::function<bool()> client_has_left) {
  const std::scoped_lock ahead(foreground_);
  const Revision revision{project, table_.revision_number()};
  const auto is_slow_and_outdated = [&, slow_from = std::chrono::steady_clock::now() + slow_request] {
    return std::chrono::steady_clock::now() > slow_from && table_.is_outdated(revision, *ref.shader);
  };
  const DaemonScheduler scheduler(foreground_, {.priority = engine::Priority::interactive,
                                                .is_cancelled = is_slow_and_outdated,
                                                .skips_running_jobs = std::move(client_has_left)});
  const std::vector<engine::Selection> selection{{ref.shader, {ref.permutation}}};
  Built built;
  Reporter reporter(*this, revision, selection, &built);
  engine::Single result = engine_.bake_one(*project, *ref.shader, ref.permutation,
                                           {.scheduler = &scheduler, .observers = {&reporter}});
  built.result = std::move(result);
  return built;
}

void BakeRunner::check_groups(const Revision& revision) {
  const config::Project& project = *revision.project;
  std::set<size_t> stages;
  for (const config::Group& group : project.groups) stages.insert(group.stages.begin(), group.stages.end());
  std::vector<engine::Selection> selections;
  std::map<std::pair<const config::Shader*, uint64_t>, Hash> reflections;
  for (const size_t at : stages) {
    engine::Selection& selection = selections.emplace_back(&project.shaders[at]);
    for (const StatusTable::PermutationStatus& each : table_.statuses(selection.shader->id())) {
      if (each.state == State::waiting || each.state == State::failed || each.last_good.code == Hash{})
        continue;
      selection.permutations.push_back(each.permutation);
      reflections[{selection.shader, each.permutation.index}] = each.last_good.reflection;
    }
  }
  if (table_.revision_number() != revision.number) return;  // The statuses may be those of another project.
  const auto reflection_of = [&](const config::Shader& shader, uint64_t index) {
    return std::optional(reflections.at({&shader, index}));
  };
  table_.set_group_problems(revision, engine::check_groups(engine_, project, selections, reflection_of));
}

void BakeRunner::warm_up(const config::Project& project) {
  engine_.warm_up(project, DaemonScheduler(foreground_, {.is_cancelled = [] { return false; }}));
}

}  // namespace baker::daemon
