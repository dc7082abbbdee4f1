// Normalizes line ends, so that a parser has to know only LF.
#pragma once

#include <string>
#include <string_view>

namespace baker {

/// Replaces each CRLF and each lone CR with LF. Every character keeps its line and column.
inline std::string with_lf_line_ends(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (size_t end = 0; (end = text.find('\r')) != std::string_view::npos;) {
    result.append(text.substr(0, end)).push_back('\n');
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  result.append(text);
  return result;
}

}  // namespace baker
