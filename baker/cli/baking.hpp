// A bake into a folder, as `bake` and `farm` both run it.
#pragma once

#include "baker/cli/storage.hpp"
#include "baker/engine/engine.hpp"
#include "baker/output/bundles.hpp"

namespace baker::farm {
struct FarmOptions;
}

namespace baker::cli {

struct BakeFlags : CommonFlags {
  explicit BakeFlags(Arguments& arguments);

  std::vector<std::string> names;
  std::string folder;
  std::string trace;
  bool reflection = false;
  output::BundleRequest bundles;
  SharingFlags sharing;
  std::optional<engine::Shard> shard;
};

/// Prints all that there is to say, and returns the exit status. With `farm`, its nodes do the compiling.
int bake_and_report(const BakeFlags& flags, const farm::FarmOptions* farm = nullptr);

}  // namespace baker::cli
