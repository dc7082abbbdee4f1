// Headers with a typed key for each shader's permutations. They depend on the manifest alone, so no edit
// of a shader recompiles the code that includes them.
#pragma once

#include "config/project.hpp"

namespace baker::output {

inline constexpr std::string_view generated_notice = "/* Made by baker bake. Do not edit. */";

/// `name` is an identifier. They fail when two of the manifest's names would give the same one.
Result<std::string> c_header(const config::Project& project, const std::string& name, bool declares_pack);
Result<std::string> cpp_header(const config::Project& project, const std::string& name, bool declares_pack);

}  // namespace baker::output
