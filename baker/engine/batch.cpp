// A batch goes in rounds. A round delivers what the cache has, and runs one job for each group of misses. An
// item goes round again when its result leads to a further step, when its step is to be retried, and when the
// job that it shared had diagnostics about other lines than its own.
#include "baker/engine/batch.hpp"

#include "baker/engine/job_group.hpp"
#include "support/parallel.hpp"

namespace baker::engine {
namespace {

class Batch {
 public:
  Batch(BatchClient& client, const BatchContext& context)
      : client_(client), context_(context), delivery_(client, context) {}

  BatchResult run() {
    std::vector<PendingStep> round = plan();
    while (!round.empty()) {
      for_each(round.size(), [&](size_t at) { deliver_if_known(round[at]); });
      if (context_.runs_jobs) run_jobs(round);
      round = delivery_.take_requeued();
      for_each(round.size(), [&](size_t at) { round[at].hit = context_.store.find(round[at].plan()); });
    }
    std::vector<Hash> used;
    for (const Outcome& each : delivery_.outcomes()) {
      if (each.origin == Origin::cached) used.insert(used.end(), each.entries.begin(), each.entries.end());
    }
    if (context_.runs_jobs) context_.store.finish(std::move(used), has_run_jobs_);
    return {std::move(delivery_.outcomes()), front_end_runs_};
  }

 private:
  void for_each(size_t count, const std::function<void(size_t)>& work) const {
    const Scheduler& scheduler = context_.scheduler;
    parallel_for(count, context_.threads, [&](size_t at) {
      if (!scheduler.is_cancelled()) scheduler.wait_for_turn();
      if (!scheduler.is_cancelled()) work(at);
    });
  }

  Span span(const char* name, size_t item) const {
    return Span(context_.trace, name, context_.trace != nullptr ? client_.label(item) : "");
  }

  /// Every item is planned before any is delivered, so that the client knows all inputs before it writes a
  /// file.
  std::vector<PendingStep> plan() {
    std::vector<PendingStep> all(client_.count());
    std::vector<const StepPlan*> plans(all.size());
    for_each(all.size(), [&](size_t item) {
      const Span traced = span("plan", item);
      PendingStep& pending = all[item] = delivery_.start(item, context_.store.cache == nullptr);
      plans[item] = &pending.plan();
      delivery_.outcomes()[item].key = pending.outcome.key;
      if (has_errors(pending.plan().diagnostics)) return;
      pending.hit = context_.store.find(pending.plan());
      if (!pending.hit && all.size() > 1) warm_up_once(pending);
    });
    client_.planned(plans);
    if (context_.scheduler.is_cancelled()) return {};
    for (size_t item = 0; item < all.size(); ++item) {
      if (plans[item] == nullptr) delivery_.leave_out(all[item]);
    }
    std::erase_if(all, [&](const PendingStep& each) { return plans[each.item] == nullptr; });
    return all;
  }

  /// The first item to miss has the workers warm up, while the other threads go on planning.
  void warm_up_once(const PendingStep& miss) {
    if (!context_.runs_jobs || context_.store.has_remotes() || is_warm_.test_and_set()) return;
    context_.workers.warm_up(miss.step->make_job({}), context_.scheduler.priority());
  }

  /// Leaves the step null if it needs no job.
  void deliver_if_known(PendingStep& pending) {
    if (has_errors(pending.plan().diagnostics)) pending.hit = StepResult{Origin::failed};
    if (pending.hit && delivery_.deliver(pending, *pending.hit)) pending.step.reset();
  }

  void run_jobs(std::span<PendingStep> round) {
    if (context_.scheduler.is_cancelled()) return;
    std::vector<JobGroup> groups = group_by_job(round, context_.store);
    has_run_jobs_ |= !groups.empty();
    const bool is_bulk = groups.size() > 1 && context_.scheduler.priority() != Priority::interactive;
    for_each(groups.size(), [&](size_t at) {
      if (is_bulk && context_.store.cache != nullptr) context_.store.cache->wait_for_room();
      const PendingStep& leader = *groups[at].members.front();
      const Span traced = span(leader.step->verb(), leader.item);
      if (run_group(groups[at], context_, delivery_)) ++front_end_runs_;
    });
  }

  BatchClient& client_;
  const BatchContext& context_;
  Delivery delivery_;
  std::atomic<uint64_t> front_end_runs_ = 0;
  std::atomic_flag is_warm_;
  bool has_run_jobs_ = false;
};

}  // namespace

BatchResult run_batch(BatchClient& client, const BatchContext& context) {
  return Batch(client, context).run();
}

}  // namespace baker::engine
