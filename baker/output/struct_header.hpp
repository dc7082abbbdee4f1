// Headers with a struct for each uniform block and push-constant block. Unlike the headers of keys, they
// depend on the shaders.
#pragma once

#include "baker/output/block_layouts.hpp"

namespace baker::output {

enum class HeaderLanguage : uint8_t { c, cpp };

/// `name` is an identifier: the namespace in C++, and the prefix in C.
std::string struct_header(std::span<const ReflectedPermutations> reflections, const std::string& name,
                          HeaderLanguage language);

}  // namespace baker::output
