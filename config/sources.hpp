// What the name of a source file tells.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/project.hpp"

namespace baker::config {

/// "; did you mean 'x'?" when a name beside the missing `path` is close to it, else nothing.
std::string suggest_neighbour(const Path& path);

/// From a name such as "a.frag", "a.frag.glsl" or "a.frag.hlsl".
std::optional<Stage> stage_of_file(std::string_view path);

/// Whether a file that a glob or `init` finds is worth searching for `#pragma shader_stage`.
bool may_declare_stage(std::string_view path);

}  // namespace baker::config
