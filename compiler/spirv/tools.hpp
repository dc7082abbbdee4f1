// The three services that come from SPIRV-Tools. Its optimizer is not one of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "support/result.hpp"
#include "support/shader_kinds.hpp"

namespace baker::ir {

/// No pass changes a block's layout, so those checks are skipped. Binding a constant can resize an array.
enum class Layouts : bool { unchanged, resized };

/// Without a target, by SPIR-V's universal rules.
Result<void> validate_spirv(std::span<const uint32_t> words, std::optional<Target> target = std::nullopt,
                            Layouts layouts = Layouts::unchanged);

/// The comment lines that give the version, the generator and the bound.
enum class Heading : bool { omit, print };

Result<std::string> disassemble(std::span<const uint32_t> words, Heading heading = Heading::omit);
/// Gives a module of the target's version, or else of SPIR-V 1.6.
Result<std::vector<uint32_t>> assemble(std::string_view text, std::optional<Target> target = std::nullopt);

}  // namespace baker::ir
