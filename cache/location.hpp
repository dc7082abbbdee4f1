// Where the user wants the cache, and how large.
#pragma once

#include <cstdint>
#include <string>

#include "support/result.hpp"

namespace baker::cache {

/// `flag`, or else $BAKER_CACHE, or else a file in the user's cache folder. Empty for a user with none.
std::string chosen_path(const std::string& flag);

inline constexpr uint64_t usual_limit = uint64_t{10} << 30;

/// $BAKER_CACHE_LIMIT, or else the usual one.
Result<uint64_t> chosen_limit();

/// Bytes, from "4096", "500M" or "10G".
Result<uint64_t> parse_size(const std::string& text);

}  // namespace baker::cache
