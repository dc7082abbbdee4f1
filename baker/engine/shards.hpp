#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/hash.hpp"

namespace baker::engine {

/// One run of the front end.
struct Program {
  uint32_t cost = 0;
  Hash key;

  auto operator<=>(const Program&) const = default;
};

/// A shard for each, the same for equal ones. The shards' numbers of distinct programs differ by at most one.
std::vector<uint32_t> deal(std::span<const Program> programs, uint32_t shard_count);

}  // namespace baker::engine
