// Runs what a bake has written for each backend, and compares the results with those of its SPIR-V.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace baker::test {

/// What became of the pipelines of one backend.
struct Tally {
  int same = 0;
  int blank = 0;    ///< The SPIR-V drew or wrote next to nothing, so equal results prove nothing.
  int not_run = 0;  ///< They need what the tests cannot supply.
  int missing = 0;  ///< The bake left no file.
  std::vector<std::string> failures;
};

/// `folder` was baked from `manifest` with --reflection. Each shader runs with a made-up partner, and each
/// group of a vertex and a fragment shader runs as it is, in up to `samples` permutations. For Metal, the
/// slots in the code are compared with the reflection instead.
std::map<std::string, Tally> compare_backends(const std::string& manifest, const std::string& folder,
                                              size_t samples);

}  // namespace baker::test
