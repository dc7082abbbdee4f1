#pragma once

#include "compiler/reflect/reflection.hpp"

namespace baker {

/// Empty if the bytes are no DXIL container that we can read.
std::optional<Reflection> reflect_dxil(std::string_view container);

}  // namespace baker
