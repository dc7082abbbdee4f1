// What is asked of dxc besides a plain compile.
#pragma once

#include "compiler/options.hpp"
#include "compiler/source_text.hpp"

namespace baker {

/// `dxc -P`, with the macros that it defines for a compile with these options. `identity` is that of the dxc.
Result<std::string> preprocess_with_dxc(const std::string& text, const CompileOptions& options,
                                        const Hash& identity);

/// Most of dxc's time goes into legalizing its SPIR-V, which our back end does far faster. This says whether
/// to try that. If the back end then fails, or its result is invalid, dxc legalizes after all.
bool tries_own_legalization(const SourceText& source, const CompileOptions& options);

/// Whether a module that dxc has not legalized needs a repair that our back end lacks. The validator may pass
/// it without.
bool needs_legalization_by_dxc(std::span<const uint32_t> module);

}  // namespace baker
