// From a source of any language to SPIR-V, or to DXIL.
#pragma once

#include <vector>

#include "compiler/frontend/external_arguments.hpp"
#include "compiler/options.hpp"
#include "compiler/source_text.hpp"
#include "support/diagnostic.hpp"

namespace baker {

struct FrontEndResult {
  std::vector<Diagnostic> diagnostics;
  Words module;  ///< Empty after an error.
  std::string pdb;
};

/// Chooses among the three below, and applies `options.warnings`.
FrontEndResult run_front_end(const SourceText& source, const CompileOptions& options,
                             const ExternalTask& task = {});

FrontEndResult compile_with_glslang(const SourceText& source, const CompileOptions& options);
FrontEndResult compile_externally(const SourceText& source, const CompileOptions& options,
                                  const ExternalTask& task = {});
FrontEndResult load_spirv(const SourceText& source, const CompileOptions& options);

/// Fails unless the bytes are whole words.
Result<Words> words_of(std::string_view bytes);

}  // namespace baker
