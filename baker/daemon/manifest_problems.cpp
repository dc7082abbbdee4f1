#include "baker/daemon/manifest_problems.hpp"

#include <map>

#include "config/words.hpp"
#include "support/files.hpp"
#include "support/line_ends.hpp"

namespace baker::daemon {
namespace {

/// The length of the YAML key or value that starts the text: a quoted string, or else one word.
size_t length_of_scalar(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) return text.find(text.front(), 1) + 1;
  return std::min(text.find_first_of(" \t,:]}", 1), text.size());
}

std::optional<SourceExcerpt> excerpt_at(std::string_view text, const Diagnostic& place) {
  const std::vector<std::string_view> lines = config::split(text, '\n');
  if (place.line > lines.size()) return std::nullopt;
  const std::string_view line = lines[place.line - 1];
  if (line.empty()) return std::nullopt;
  const size_t start = std::min<size_t>(place.column - 1, line.size());
  return make_excerpt(line, place.column, length_of_scalar(line.substr(start)));
}

}  // namespace

std::vector<engine::Problem> with_source_lines(std::span<const Diagnostic> diagnostics, const Path& folder,
                                               const Path& shown_folder) {
  std::vector<engine::Problem> problems = engine::as_problems(diagnostics);
  std::map<std::string, std::string> texts;
  for (engine::Problem& each : problems) {
    const Path file = each.diagnostic.file;
    if (file.empty() || each.diagnostic.line == 0) continue;
    const auto [text, is_new] = texts.try_emplace(each.diagnostic.file);
    if (is_new) {
      const Path path = file.is_absolute() ? file : folder / file.relative_to(shown_folder);
      text->second = with_lf_line_ends(without_bom(read_file(path).value_or("")));
    }
    each.annotation.excerpt = excerpt_at(text->second, each.diagnostic);
  }
  return problems;
}

}  // namespace baker::daemon
