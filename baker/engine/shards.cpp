#include "baker/engine/shards.hpp"

#include <algorithm>

namespace baker::engine {

std::vector<uint32_t> deal(std::span<const Program> programs, uint32_t shard_count) {
  std::vector<Program> distinct(programs.begin(), programs.end());
  std::ranges::sort(distinct, std::greater());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<uint32_t> shards;
  for (const Program& each : programs) {
    const size_t rank = std::ranges::lower_bound(distinct, each, std::greater()) - distinct.begin();
    // There and back again, so that the first shard does not get the dearest of every round.
    const auto place = static_cast<uint32_t>(rank % shard_count);
    shards.push_back(rank / shard_count % 2 == 0 ? place : shard_count - 1 - place);
  }
  return shards;
}

}  // namespace baker::engine
