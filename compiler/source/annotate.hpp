// Gives diagnostics their columns, source lines, include chains and macros. docs/messages.md shows the
// result.
#pragma once

#include "compiler/glsl/source_error.hpp"
#include "compiler/source/translation.hpp"
#include "support/annotation.hpp"

namespace baker::source {

/// `translation` has recorded its provenance, and has the tokens that were compiled. `diagnostics` are the
/// preprocessor's and glslang's or dxc's. If there are `native_errors`, they take the place of glslang's
/// errors.
std::vector<AnnotatedDiagnostic> annotate(const Translation& translation,
                                          std::span<const Diagnostic> diagnostics,
                                          std::span<const glsl::SourceError> native_errors);

/// For an external compiler that has preprocessed, and so gives columns and notes itself: adds the source
/// lines from `files`.
std::vector<AnnotatedDiagnostic> quote_lines(std::span<const SourceFile* const> files,
                                             std::span<const Diagnostic> diagnostics);

}  // namespace baker::source
