#pragma once

#include "compiler/options.hpp"
#include "compiler/source_text.hpp"

namespace baker {

/// A front end sees preprocessed text, or copies of the files in a temporary folder, and describes those in
/// NonSemantic.Shader.DebugInfo. This puts the user's own files and the permutation's macros in their place,
/// and leaves no absolute path. A module without such information is returned as it is.
Result<Words> with_debug_sources(const Words& words, const SourceText& source, const CompileOptions& options);

}  // namespace baker
