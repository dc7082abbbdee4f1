#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace baker {

enum class Severity : uint8_t { note, warning, error };

/// Code tests a diagnostic's kind, and never the text of baker's own messages.
enum class DiagnosticKind : uint8_t {
  other,
  missing_include,  ///< Its `subject` is the header's name as the source wrote it.
  not_checkable,    ///< The shader includes a header that only Unreal Engine has.
  unoptimized,      ///< The optimizer gave up on the module.
  crash,            ///< The compiler crashed, or passed a limit.
  environment,      ///< The machine failed, as with a full disk. It says nothing about the shader.
};

/// A message about a user's file. An empty file, or a zero line or column, is unknown.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message;
  DiagnosticKind kind = DiagnosticKind::other;
  std::string subject;
  /// In place of a column, from a compiler that saw only preprocessed text: a position among its tokens,
  /// counted from 1. Annotating the diagnostic turns it into the column.
  uint32_t token = 0;

  auto operator<=>(const Diagnostic&) const = default;
};

const char* name_of(Severity severity);

/// `file:line:column: error: message`, without the parts that are unknown.
std::string to_string(const Diagnostic& diagnostic);

bool has_errors(std::span<const Diagnostic> diagnostics);

}  // namespace baker
