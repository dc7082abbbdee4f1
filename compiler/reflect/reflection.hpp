// What an engine must know to use a binary, as JSON. docs/reflection.md has the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/reflect/shader_interface.hpp"

namespace baker {

std::string to_reflection(const ir::ShaderInterface& interface);

/// For a binary that cannot be read. Its layout counts as changed whenever its words do.
std::string incomplete_reflection(Stage stage, std::string_view entry, std::span<const uint32_t> binary);

/// The 32 digits of the member "layout", found without parsing. Empty if the text is no reflection.
std::string_view layout_hash_of(std::string_view reflection);
/// The member "stage", likewise.
std::string_view stage_of_reflection(std::string_view reflection);

}  // namespace baker
