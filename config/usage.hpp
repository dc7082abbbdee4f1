// Usage records, which list the permutations that a program has asked for. docs/packs.md has the format.
#pragma once

#include <set>

#include "config/permutations.hpp"
#include "support/diagnostic.hpp"

namespace baker::config {

/// It names the value of each axis and holds no index, so it outlives a change of the axes.
struct UsedPermutation {
  std::string shader;
  std::map<std::string, std::string> values;

  static UsedPermutation of(const Shader& shader, uint64_t index);
  /// Its line in a record, with the line break.
  std::string line() const;

  auto operator<=>(const UsedPermutation&) const = default;
};

using UsageRecord = std::set<UsedPermutation>;

/// How every record starts.
inline constexpr std::string_view usage_opening = R"({"generator": "baker", "kind": "usage")";

std::string print_usage_record(const UsageRecord& record);

/// Adds the permutations of the text to `record`. The error has the line, and `file` for its file.
std::expected<void, Diagnostic> parse_usage_record(std::string_view text, const Path& file,
                                                   UsageRecord& record);

}  // namespace baker::config
