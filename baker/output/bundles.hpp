// The files that are made from a whole output folder: a pack, a source file that holds it, and headers.
#pragma once

#include "baker/output/index.hpp"
#include "baker/output/write_guard.hpp"

namespace baker::output {

/// An empty path is not wanted. With "{backend}" in the path of a pack, each backend gets a pack of its own.
struct BundleRequest {
  std::string pack;
  std::string embed;
  std::vector<std::string> headers;
  bool compress = false;
  std::string name = "shaders";       ///< The namespace, and the prefix of names in C.
  std::vector<std::string> backends;  ///< Those to pack. Empty for all.

  bool empty() const { return pack.empty() && embed.empty() && headers.empty(); }
  std::vector<Path> paths() const;
};

/// Writes nothing unless all can be made and the guard allows them, and touches no file that has the right
/// bytes. After a failure, no pack is left but one that has the right bytes.
Result<std::vector<engine::FileDependency>> write_bundles(const BundleRequest& request,
                                                          const config::Project& project, const Index& index,
                                                          const Path& folder, WriteGuard& guard);

/// For a bake that failed, so that nobody ships the binaries of the one before.
void remove_packs(const BundleRequest& request, const config::Project& project, WriteGuard& guard);

}  // namespace baker::output
