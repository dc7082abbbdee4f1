// dxc:           a.hlsl:3:7: error: text
//                Function: main: error: text
//                dxc failed : text
// slangc:        a.slang(3): error 30015: text
// newer slangc:  error[E30015]: title
//                 --> a.slang:3:7
//                  |
//                3 | the source line
//                  |       ^^ text
//                --'
#include "compiler/frontend/external_log.hpp"

#include <fmt/core.h>

#include <charconv>
#include <optional>
#include <sstream>

namespace baker {
namespace {

constexpr std::pair<std::string_view, Severity> labels[] = {{"fatal error", Severity::error},
                                                            {"error", Severity::error},
                                                            {"warning", Severity::warning},
                                                            {"note", Severity::note}};

/// Takes a number, and the separator before it, off the end.
std::optional<uint32_t> take_number(std::string_view& place) {
  const size_t start = place.find_last_not_of("0123456789") + 1;
  const size_t separator = start > 1 ? place.find_last_not_of(' ', start - 1) : place.npos;
  if (start == place.size() || separator == place.npos || !std::string_view(":(,").contains(place[separator]))
    return std::nullopt;
  uint32_t number = 0;
  std::from_chars(&place[start], place.data() + place.size(), number);
  place = place.substr(0, separator);
  return number;
}

/// Returns whether it has a line.
bool read_place(std::string_view place, Diagnostic& diagnostic) {
  if (place.ends_with(')')) place.remove_suffix(1);
  const std::optional<uint32_t> last = take_number(place);
  if (!last) return false;
  const std::optional<uint32_t> first = take_number(place);
  diagnostic.file = place;
  diagnostic.line = first.value_or(*last);
  diagnostic.column = first ? *last : 0;
  return true;
}

/// From "error 30015: text".
std::optional<Diagnostic> read_message(std::string_view text) {
  for (const auto& [label, severity] : labels) {
    const size_t colon = text.find_first_not_of(" []EW0123456789", label.size());
    if (text.starts_with(label) && colon != text.npos && text.substr(colon).starts_with(": "))
      return Diagnostic{.severity = severity, .message = std::string(text.substr(colon + 2))};
  }
  return std::nullopt;
}

std::optional<Diagnostic> read_line(std::string_view line) {
  constexpr std::string_view driver_failure = "dxc failed : ";
  if (line.starts_with(driver_failure))
    return Diagnostic{.message = std::string(line.substr(driver_failure.size()))};
  for (size_t colon = line.find(": "); colon != line.npos; colon = line.find(": ", colon + 1)) {
    std::optional<Diagnostic> diagnostic = read_message(line.substr(colon + 2));
    const std::string_view place = line.substr(0, colon);
    if (diagnostic && read_place(place, *diagnostic)) return diagnostic;
    if (diagnostic && place.starts_with("Function: ")) {
      diagnostic->message += fmt::format(" (in function {})", place.substr(place.find(' ') + 1));
      return diagnostic;
    }
  }
  return read_message(line);
}

/// slangc's title is general, and the text after its carets names the culprit.
void add_label(std::string_view line, Diagnostic& diagnostic) {
  const size_t caret = line.find_first_not_of("| ");
  const size_t start =
      caret != line.npos && line[caret] == '^' ? line.find_first_not_of("^ ", caret) : line.npos;
  if (start == line.npos) return;
  const std::string_view label = line.substr(start);
  diagnostic.message = label.starts_with(diagnostic.message)
                           ? std::string(label)
                           : fmt::format("{}: {}", diagnostic.message, label);
}

}  // namespace

std::vector<Diagnostic> parse_external_log(std::string_view log) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(log)};
  for (std::string line; std::getline(stream >> std::ws, line);)
    lines.push_back(line.substr(0, line.find_last_not_of('\r') + 1));
  std::vector<Diagnostic> diagnostics;
  bool is_in_excerpt = false;
  for (size_t at = 0; at < lines.size(); ++at) {
    const std::string& line = lines[at];
    // dxc quotes a source line above its caret, and that line may look like a message.
    const bool is_quoted = at + 1 < lines.size() && lines[at + 1].contains('^') &&
                           lines[at + 1].find_first_not_of("^~ ") == line.npos;
    const bool has_place = line.starts_with("--> ") || line.starts_with("--- ");
    is_in_excerpt =
        is_in_excerpt && (line.starts_with('|') ||
                          line.substr(0, line.find(" |")).find_first_not_of("0123456789 ") == line.npos);
    if (has_place && !diagnostics.empty() && diagnostics.back().line == 0) {
      is_in_excerpt = read_place(std::string_view(line).substr(4), diagnostics.back());
    } else if (is_in_excerpt) {
      add_label(line, diagnostics.back());
    } else if (std::optional<Diagnostic> diagnostic = is_quoted ? std::nullopt : read_line(line)) {
      diagnostics.push_back(std::move(*diagnostic));
    }
  }
  return diagnostics;
}

}  // namespace baker
