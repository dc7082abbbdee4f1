// What an engine must know to use a binary, as JSON. docs/reflection.md has the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace baker {

/// For a binary of which nothing is known. Its layout counts as changed whenever its words do.
std::string unknown_reflection(std::span<const uint32_t> binary);

/// The 32 digits of the member "layout", found without parsing. Empty if the text is no reflection.
std::string_view layout_hash_of(std::string_view reflection);

}  // namespace baker
