// The keys of a manifest. A test holds baker.schema.json to these lists.
#pragma once

#include <string_view>

namespace baker::config {

/// The options that config/ interprets itself. They and those of `LoadSettings::options` are allowed at the
/// top, in a shader, in an override, in a backend and in a profile.
inline constexpr std::string_view project_option_keys[] = {"target", "compiler", "include_dirs",
                                                           "mounts", "defines",  "output"};

inline constexpr std::string_view manifest_keys[] = {"version",  "include",  "shaders",   "groups",
                                                     "profiles", "backends", "axis_sets", "stage_macro"};
inline constexpr std::string_view shader_keys[] = {"source", "stage",   "language",  "permutations",
                                                   "list",   "exclude", "overrides", "stage_macro"};
inline constexpr std::string_view override_keys[] = {"when"};
inline constexpr std::string_view profile_keys[] = {"only", "skip"};
inline constexpr std::string_view backend_keys[] = {"version", "only", "skip"};
inline constexpr std::string_view group_keys[] = {"stages", "link"};
inline constexpr std::string_view axis_keys[] = {"default", "when", "constant_id"};
/// An axis has one of these.
inline constexpr std::string_view axis_value_keys[] = {"values", "int", "range", "sparse", "enum"};

/// As the name of a glob under `shaders`, this gives the matches no prefix.
inline constexpr std::string_view no_prefix = "*";

/// A key that starts with this is ignored, so that it can hold YAML anchors or another tool's data.
inline constexpr std::string_view extension_prefix = "x-";

}  // namespace baker::config
