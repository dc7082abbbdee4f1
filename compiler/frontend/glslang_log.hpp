#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"

namespace baker {

/// Reads lines such as `ERROR: a.frag:12: 'x' : undeclared identifier`. The wording is kept, since build
/// scripts search it. A message with no place gets `main_file`.
std::vector<Diagnostic> parse_glslang_log(std::string_view log, const std::string& main_file);

}  // namespace baker
