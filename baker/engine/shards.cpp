#include "baker/engine/shards.hpp"

namespace baker::engine {

void keep_own_share(const Shard& shard, std::span<const StepPlan*> plans) {
  const auto job_of = [](const StepPlan* plan) { return std::pair(plan->cost, plan->shared.job); };
  std::vector<std::pair<uint32_t, Hash>> jobs;
  for (const StepPlan* plan : plans) {
    if (plan != nullptr) jobs.push_back(job_of(plan));
  }
  std::ranges::sort(jobs, std::greater());
  jobs.erase(std::unique(jobs.begin(), jobs.end()), jobs.end());
  for (const StepPlan*& plan : plans) {
    if (plan == nullptr) continue;
    // Round robin, with every other round reversed so that the first shard does not always get the costliest.
    const size_t rank = std::ranges::lower_bound(jobs, job_of(plan), std::greater()) - jobs.begin();
    const size_t position = rank % shard.count;
    if ((rank / shard.count % 2 == 0 ? position : shard.count - 1 - position) != shard.index) plan = nullptr;
  }
}

}  // namespace baker::engine
