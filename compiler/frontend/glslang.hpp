// GLSL to SPIR-V by glslang, in this process, set up as glslc sets it up. Any thread may call these.
#pragma once

#include <string>
#include <vector>

#include "compiler/options.hpp"
#include "compiler/source/source_text.hpp"
#include "support/diagnostic.hpp"

namespace baker {

struct FrontEndResult {
  std::vector<Diagnostic> diagnostics;
  Words module;  ///< Empty after an error.
};

FrontEndResult compile_glsl(const SourceText& source, const CompileOptions& options);

/// What glslang's own preprocessor makes of a text with no includes, or its log.
Result<std::string> preprocess_with_glslang(const std::string& text, const CompileOptions& options);

/// Of the library that is loaded, such as "12.0.0".
std::string glslang_version();

}  // namespace baker
