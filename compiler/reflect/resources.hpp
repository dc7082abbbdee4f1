#pragma once

#include <span>
#include <vector>

#include "support/result.hpp"

namespace baker {

struct Resource {
  std::string name;  ///< The variable's, or else its block's. Empty in a module without names.
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Resource&) const = default;
};

/// The descriptors that code reachable from an entry point names, in order of name, set and binding.
Result<std::vector<Resource>> used_resources(std::span<const uint32_t> module);

}  // namespace baker
