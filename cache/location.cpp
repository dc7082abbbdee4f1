#include "cache/location.hpp"

#include "support/system.hpp"

namespace baker::cache {

std::string chosen_path(const std::string& flag) {
  if (!flag.empty()) return flag;
  if (std::string chosen = environment("BAKER_CACHE"); !chosen.empty()) return chosen;
  const std::optional<std::string> folder = user_cache_folder();
  return folder ? *folder + "/shader-baker/cache.db" : "";
}

}  // namespace baker::cache
