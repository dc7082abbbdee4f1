// A note in the cache from a call straight to its binary, good for as long as the files that the call read,
// the paths where it found none, and baker itself stay the same. It saves preprocessing, and lets
// baker-glslc answer without loading the compiler.
#pragma once

#include "baker/engine/project_files.hpp"
#include "baker/glslc/outputs.hpp"
#include "cache/cache.hpp"

namespace baker::glslc {

class Shortcut {
 public:
  /// Empty unless the call makes one binary from one file. `baker` is the path of that program.
  static std::optional<Shortcut> of(const Call& call, const std::string& baker, cache::Cache* cache);

  std::optional<Compiled> take() const;
  /// For the program `baker` alone. `inputs` has the paths that were looked at in vain too.
  void leave(const Compiled& compiled, std::vector<engine::KnownFile> inputs) const;

 private:
  Shortcut(cache::Cache& cache, const Hash& name) : cache_(&cache), name_(name) {}

  cache::Cache* cache_;
  Hash name_;
  int64_t start_ = wall_clock();
};

}  // namespace baker::glslc
