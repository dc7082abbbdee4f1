// The files that are made from a whole output folder: a pack, a source file that holds it, and headers.
#pragma once

#include "baker/output/block_layouts.hpp"
#include "baker/output/index.hpp"
#include "baker/output/write_guard.hpp"

namespace baker::output {

/// An empty path is not wanted. With "{backend}" in the path of a pack, each backend gets a pack of its own.
struct BundleRequest {
  std::string pack;
  std::string embed;
  std::vector<std::string> headers;
  std::vector<std::string> structs;
  bool compress = false;
  std::string name = "shaders";       ///< The namespace, and the prefix of names in C.
  std::vector<std::string> backends;  ///< Those to pack. Empty for all.

  bool empty() const { return pack.empty() && embed.empty() && headers.empty() && structs.empty(); }
  std::vector<Path> paths() const;
};

/// Writes nothing unless all can be made and the guard allows them, and touches no file that has the right
/// bytes. After a failure, no pack or struct header is left but one that has the right bytes. Only struct
/// headers need `reflections`.
Result<std::vector<engine::FileDependency>> write_bundles(const BundleRequest& request,
                                                          const config::Project& project, const Index& index,
                                                          const Path& folder,
                                                          std::span<const ReflectedPermutations> reflections,
                                                          WriteGuard& guard);

/// For a bake that failed. The headers of keys depend on the manifest alone, so they can still be written.
Result<void> write_key_headers(const BundleRequest& request, const config::Project& project,
                               WriteGuard& guard);

/// For a bake that did not finish, so that no code is compiled against the layouts of the one before.
void remove_struct_headers(const BundleRequest& request, WriteGuard& guard);

/// For a bake that failed, so that nobody ships the binaries of the one before.
void remove_packs(const BundleRequest& request, const config::Project& project, WriteGuard& guard);

}  // namespace baker::output
