// glslc's flags, and baker's beside them.
#pragma once

#include <span>

#include "baker/glslc/call.hpp"

namespace baker::glslc {

/// The names of limits, passes and lowerings are not checked here.
Result<Call> parse_call(std::span<const std::string> words);

std::string help_text();

}  // namespace baker::glslc
