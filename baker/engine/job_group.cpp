#include "baker/engine/job_group.hpp"

#include <unordered_map>
#include <unordered_set>

namespace baker::engine {
namespace {

/// How long an interactive bake waits for a remote. It is about as long as a compile takes.
constexpr std::chrono::milliseconds interactive_timeout(30);

/// Returns whether a remote had something.
bool wait_for_remotes(const JobGroup& group, const BatchContext& context) {
  const Span traced(group.fetches.empty() ? nullptr : context.trace, "wait for remotes");
  bool has_found = false;
  for (const std::shared_future<bool>& each : group.fetches) {
    while (each.wait_for(interactive_timeout) != std::future_status::ready) {
      if (context.scheduler.priority() == Priority::interactive || context.scheduler.is_cancelled())
        return false;
    }
    has_found |= each.get();
  }
  return has_found;
}

/// Empty if the cache has lost one of them.
std::optional<std::vector<Artifact>> inputs_of(const PendingStep& pending, const ResultStore& store) {
  if (pending.holds_inputs) return pending.inputs;
  std::vector<Artifact> inputs;
  for (const ArtifactRef& each : pending.plan().inputs) {
    std::optional<std::string> bytes = store.read(each.content);
    if (!bytes) return std::nullopt;
    inputs.push_back({each.format, std::move(*bytes)});
  }
  return inputs;
}

StepResult store_output(const JobOutcome& ran, size_t output, const StepPlan& plan,
                        const ResultStore& store) {
  if (!ran) return {.origin = Origin::failed, .diagnostics = {ran.error()}};
  StepResult failure{
      .origin = Origin::failed, .diagnostics = ran->diagnostics, .native_errors = ran->native_errors};
  if (output >= ran->outputs.size()) return failure;
  if (ran->outputs[output]) return store.add(plan, *ran, *ran->outputs[output]);
  failure.diagnostics.push_back(ran->outputs[output].error());
  return failure;
}

/// Diagnostics have the line numbers of the source that was compiled, so a member with other line numbers is
/// requeued for a job of its own.
void deliver_to_members(JobGroup& group, const JobOutcome& ran,
                        const std::unordered_map<Hash, size_t>& output_of, const BatchContext& context,
                        Delivery& delivery) {
  const bool names_lines =
      ran && (!ran->diagnostics.empty() || std::ranges::any_of(ran->outputs, [](const auto& each) {
        return !each && each.error().line != 0;
      }));
  const Hash compiled_lines = group.members.front()->plan().exact.job;
  std::vector<std::optional<StepResult>> results(output_of.size());
  for (PendingStep* each : group.members) {
    std::unique_ptr<Step> retry = ran && has_errors(ran->diagnostics) ? each->step->after_errors() : nullptr;
    if (retry || (names_lines && each->plan().exact.job != compiled_lines)) {
      if (retry) each->step = std::move(retry);
      each->is_exact = true;
      delivery.requeue(std::move(*each));
      continue;
    }
    const size_t output = output_of.at(each->plan().shared.result);
    if (!results[output]) results[output] = store_output(ran, output, each->plan(), context.store);
    delivery.deliver(*each, *results[output]);
    results[output]->origin = Origin::duplicate;
  }
}

}  // namespace

std::vector<JobGroup> group_by_job(std::span<PendingStep> misses, const ResultStore& store) {
  std::vector<JobGroup> groups;
  std::unordered_map<Hash, size_t> group_of;
  for (PendingStep& each : misses) {
    if (!each.step) continue;
    const auto [found, is_new] = group_of.try_emplace(each.plan().keys(each.is_exact).job, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].members.push_back(&each);
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const JobGroup& group) { return group.members.front()->plan().cost; });
  if (!store.has_remotes()) return groups;
  for (JobGroup& group : groups) {
    std::unordered_set<Hash> asked;
    for (const PendingStep* each : group.members) {
      if (each->plan().is_cacheable && asked.insert(each->plan().shared.result).second)
        group.fetches.push_back(store.fetch(each->plan(), each->is_exact));
    }
  }
  return groups;
}

bool run_group(JobGroup& group, const BatchContext& context, Delivery& delivery) {
  const bool was_fetched = wait_for_remotes(group, context);
  if (context.scheduler.is_cancelled()) return false;
  const RunningJobs::Claim claim(context.running, group.members.front()->plan().shared.job,
                                 context.scheduler);
  if (!claim) return false;

  // A remote, another bake or another process may have stored some results since they were looked up.
  std::erase_if(group.members, [&](PendingStep* each) {
    const std::optional<StepResult> hit = context.store.find(each->plan());
    return hit && delivery.deliver(*each, *hit);
  });
  if (group.members.empty()) return false;
  const PendingStep& leader = *group.members.front();
  if (was_fetched && !leader.is_exact) {
    // A result with warnings is keyed by line numbers too, so ask again with each member's own key.
    for (PendingStep* each : group.members) {
      each->is_exact = true;
      delivery.requeue(std::move(*each));
    }
    return false;
  }
  std::optional<std::vector<Artifact>> inputs = inputs_of(leader, context.store);
  if (!inputs) {
    for (const PendingStep* each : group.members) delivery.requeue(delivery.start(each->item, true));
    return false;
  }

  Job job = leader.step->make_job(std::move(*inputs));
  std::unordered_map<Hash, size_t> output_of;
  for (const PendingStep* each : group.members) {
    if (output_of.try_emplace(each->plan().shared.result, output_of.size()).second)
      each->step->add_output(job);
  }
  if (context.workers.postpones(job)) return false;
  const JobOutcome ran = context.workers.run(job, context.scheduler);
  if (ran || !context.scheduler.is_cancelled()) deliver_to_members(group, ran, output_of, context, delivery);
  return runs_front_end(job);
}

}  // namespace baker::engine
