#include "compiler/frontend/glslang_log.hpp"

#include <algorithm>
#include <charconv>

namespace baker {
namespace {

constexpr std::pair<std::string_view, Severity> prefixes[] = {
    {"ERROR: ", Severity::error},         {"INTERNAL ERROR: ", Severity::error},
    {"UNIMPLEMENTED: ", Severity::error}, {"WARNING: ", Severity::warning},
    {"Warning, ", Severity::warning},     {"NOTE: ", Severity::note}};

/// Moves `file:line: ` from the start of `text` into the diagnostic. A file's name may hold colons.
void take_place(std::string_view& text, Diagnostic& diagnostic) {
  const char* end = text.data() + text.size();
  for (size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
    int32_t line = 0;
    const auto [after, error] = std::from_chars(&text[colon] + 1, end, line);
    if (error != std::errc{} || !std::string_view(after, end).starts_with(": ")) continue;
    diagnostic.file = text.substr(0, colon);
    diagnostic.line = static_cast<uint32_t>(std::max(line, 0));
    text = {after + 2, end};
    return;
  }
}

}  // namespace

std::vector<Diagnostic> parse_glslang_log(std::string_view log, const std::string& main_file) {
  std::vector<Diagnostic> diagnostics;
  while (!log.empty()) {
    std::string_view line = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(line.size() + 1, log.size()));
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (line.empty() || line.ends_with("No code generated.")) continue;
    const auto* prefix =
        std::ranges::find_if(prefixes, [&](const auto& each) { return line.starts_with(each.first); });
    if (prefix != std::end(prefixes)) {
      Diagnostic& diagnostic = diagnostics.emplace_back(Diagnostic{prefix->second, main_file});
      line.remove_prefix(prefix->first.size());
      take_place(line, diagnostic);
      diagnostic.message = line;
    } else if (!diagnostics.empty()) {
      diagnostics.back().message.append(" ").append(line.substr(line.find_first_not_of(' ')));
    }
  }
  return diagnostics;
}

}  // namespace baker
