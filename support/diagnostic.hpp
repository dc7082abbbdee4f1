#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace baker {

enum class Severity : uint8_t { note, warning, error };

/// A message about a user's file. An empty file, or a zero line or column, is unknown.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message;

  auto operator<=>(const Diagnostic&) const = default;
};

const char* name_of(Severity severity);

/// `file:line:column: error: message`, without the parts that are unknown.
std::string to_string(const Diagnostic& diagnostic);

bool has_errors(std::span<const Diagnostic> diagnostics);

}  // namespace baker
