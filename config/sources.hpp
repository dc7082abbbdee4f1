// Finding shader files on disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/project.hpp"

namespace baker::config {

/// "; did you mean 'x'?" when a name beside the missing `path` is close to it, else nothing.
std::string suggest_neighbour(const Path& path);

/// From a name such as "a.frag", "a.frag.glsl" or "a.frag.hlsl".
std::optional<Stage> stage_of_file(std::string_view path);

bool is_glob(std::string_view path);

/// With the wildcards of `expand_glob`. A pattern without a slash is for the last name of the path.
bool matches_glob(std::string_view pattern, std::string_view path);

struct GlobMatches {
  std::string base;                ///< The pattern's folders before its first wildcard: "" or "a/b/".
  std::vector<std::string> files;  ///< Below `base`, sorted.
  std::vector<Path> folders;       ///< Those looked in or for, relative to the project's root.
};

/// `*` and `?` match within one name, and `**` any number of folders. Wildcards pass over hidden names,
/// where editors keep their copies, and `**` follows no symbolic link.
GlobMatches expand_glob(const Project& project, std::string_view pattern);

}  // namespace baker::config
