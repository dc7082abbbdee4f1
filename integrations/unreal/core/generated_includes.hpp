// The includes that exist only in the engine's memory, as files that a manifest can mount.
#pragma once

#include <map>
#include <set>

#include "paths.hpp"

namespace baker::unreal {

/// The text of each, by virtual path.
using Includes = std::map<std::string, std::string>;
/// The text of each, by the editor's path.
using Files = std::map<std::string, std::string>;

/// Below the project's Saved folder.
inline constexpr const char* generated_folder = "/ShaderBaker/Generated";

struct PlacedIncludes {
  std::map<std::string, std::string> mounts;  ///< From virtual folders to the editor's.
  std::set<std::string> left_out;             ///< Virtual paths that cannot be mounted.
};

/// Adds the includes to `files`, in a folder that is named by a hash of them all, so that equal sets share
/// one. A mount is a whole folder, so an include is left out if its mount would hide files of `real_folders`.
PlacedIncludes place_includes(const Includes& includes, const std::vector<Mapping>& real_folders,
                              const std::string& saved_folder, Files& files);

}  // namespace baker::unreal
