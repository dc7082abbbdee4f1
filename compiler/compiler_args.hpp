// What baker must know of the arguments that a manifest passes on to dxc or slangc.
#pragma once

#include <span>

#include "compiler/options.hpp"

namespace baker {

/// Why the arguments are refused, or nothing. They may not make the compiler read or write a file that the
/// key lacks, load a library, run a program, or make anything but the shader's binary.
std::string objection_to_compiler_args(std::span<const std::string> words);

/// Whether `compiler_args` has a flag whose name, without its dashes, starts with `start`.
bool has_compiler_flag(const CompileOptions& options, std::string_view start);

/// Whether the binary is to have debug information, by `debug` or by a flag in `compiler_args`.
bool has_debug_info(const CompileOptions& options);
/// Whether the binary or its PDB holds source text.
bool embeds_source(const CompileOptions& options);
/// Whether dxc must see the files as they were written, because it embeds them or because a flag changes its
/// preprocessor.
bool needs_source_files(const CompileOptions& options);

}  // namespace baker
