// Globs. `*` and `?` match within one name, `**` matches any number of folders, and `{a,b}` matches either
// text. Wildcards pass over hidden names, where editors keep their copies, and `**` follows no symbolic link.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/project.hpp"

namespace baker::config {

inline constexpr size_t max_brace_patterns = 1024;

bool is_glob(std::string_view path);

/// The patterns without braces that this one stands for. Empty if there are more than `max_brace_patterns`,
/// and such a pattern matches nothing.
std::optional<std::vector<std::string>> expand_braces(std::string_view pattern);

/// A pattern without a slash is for the last name of the path.
bool matches_glob(std::string_view pattern, std::string_view path);

struct GlobMatches {
  std::string base;  ///< The pattern's folders before its first wildcard or brace: "" or "a/b/".
  std::vector<std::string> files;  ///< Below `base`, sorted.
  std::vector<Path> folders;       ///< Those looked in or for, relative to the project's root.
};

GlobMatches expand_glob(const Project& project, std::string_view pattern);

}  // namespace baker::config
