// Khronos's own tools, called directly, so that tests have inputs and verdicts that owe nothing to our code.
// Everything is for Vulkan 1.2. Failures throw, with the tool's message.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/shader_kinds.hpp"

namespace baker::test {

/// glslang's module for a whole shader, `#version` included, with no optimization.
std::vector<uint32_t> compile_glsl(std::string_view text, Stage stage = Stage::comp);

std::vector<uint32_t> assemble(std::string_view text);

enum class Ids { named, numbered };
std::string disassemble(std::span<const uint32_t> module, Ids ids = Ids::named);

/// What spirv-val objects to. Empty for a valid module.
std::string validation_errors(std::span<const uint32_t> module);

/// What `spirv-opt -O` makes of a module.
std::vector<uint32_t> run_spirv_opt(std::span<const uint32_t> module);

/// The words of a .spv file's content.
std::vector<uint32_t> words_of(std::string_view bytes);

}  // namespace baker::test
