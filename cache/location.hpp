#pragma once

#include <string>

namespace baker::cache {

/// `flag`, or else $BAKER_CACHE, or else a file in the user's cache folder. Empty for a user with none.
std::string chosen_path(const std::string& flag);

}  // namespace baker::cache
