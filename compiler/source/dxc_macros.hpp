// The predefined macros that are the same in every release of dxc, so that most shaders need not ask it.
#pragma once

#include <optional>
#include <string>

#include "compiler/options.hpp"

namespace baker::source {

/// The value, which is empty for a macro that is not defined. There is none if dxc must be asked.
std::optional<std::string> known_dxc_macro(std::string_view name, const CompileOptions& options);

}  // namespace baker::source
