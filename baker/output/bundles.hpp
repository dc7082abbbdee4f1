// The files that are made from a whole output folder: a pack, a source file that holds it, and headers.
#pragma once

#include "baker/output/index.hpp"
#include "baker/output/record.hpp"

namespace baker::output {

/// An empty path is not wanted.
struct BundleRequest {
  std::string pack;
  std::string embed;
  std::vector<std::string> headers;
  bool compress = false;
  std::string name = "shaders";  ///< The namespace, and the prefix of names in C.

  bool empty() const { return pack.empty() && embed.empty() && headers.empty(); }
  std::vector<std::string> paths() const;
};

/// Touches no file that has the right bytes already, and refuses to overwrite one of the record's inputs.
Result<std::vector<BundleRecord>> write_bundles(const BundleRequest& request, const config::Project& project,
                                                const Record& record, const Index& index,
                                                const std::string& folder);

/// After a failed bake, so that nobody ships the binaries of the one before.
void remove_packs(const BundleRequest& request);

}  // namespace baker::output
