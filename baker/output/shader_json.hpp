// A shader and its axes as `baker list` and the daemon describe them.
#pragma once

#include <string>

#include "config/project.hpp"

namespace baker::output {

/// The members "name", "source", "stage" and "axes", without braces, for the caller to add to.
std::string shader_members_json(const config::Shader& shader);

}  // namespace baker::output
