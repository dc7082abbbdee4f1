#include "config/directives.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "config/words.hpp"
#include "support/files.hpp"
#include "support/line_ends.hpp"

namespace baker::config {
namespace {

/// Drops line comments, and replaces each block comment with a space. Lines must end in LF.
std::string without_comments(std::string_view text) {
  std::string code;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      at += std::min(rest.find('\n'), rest.size()) - 1;
    } else if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size()) + 1;
      code += ' ';
    } else {
      code += text[at];
    }
  }
  return code;
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!line.empty()) {
    const size_t size = std::min(line.find_first_of(" \t#()!&|=<>+-*\""), line.size());
    if (size != 0) words.push_back(line.substr(0, size));
    line.remove_prefix(std::max<size_t>(size, 1));
  }
  return words;
}

void read_directive(std::string_view line, std::span<const std::string_view> words, Directives& found) {
  if (words.size() < 2) return;
  found.has_version |= words[0] == "version";
  if (const size_t open = line.find_first_of("\"<"); words[0] == "include" && open != line.npos) {
    found.includes.emplace_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  if (words[0] == "define") found.defined.emplace(words[1]);
  const bool is_expression = words[0] == "if" || words[0] == "elif";
  if (!is_expression && words[0] != "ifdef" && words[0] != "ifndef") return;
  for (size_t at = 1; at < words.size(); ++at) {
    const std::string_view name = words[at];
    const bool is_built_in =
        name == "defined" || name == "VULKAN" || name.starts_with("GL_") || name.starts_with("__");
    if (!is_identifier(name) || is_built_in) continue;
    std::set<uint32_t>& values = found.tested[std::string(name)];
    if (!is_expression || words[at - 1] == "defined") continue;
    uint32_t compared_with = 0;
    if (at + 1 < words.size())
      std::from_chars(words[at + 1].data(), words[at + 1].data() + words[at + 1].size(), compared_with);
    values.insert({0, 1, compared_with});
  }
}

}  // namespace

Directives read_directives(std::string_view text) {
  Directives found;
  int open_conditionals = 0;
  const std::string code = without_comments(with_lf_line_ends(without_bom(text)));
  for (const std::string_view line : split(code, '\n')) {
    const std::vector<std::string_view> words = words_of(line);
    found.names_main |= std::ranges::count(words, "main") != 0;
    if (words.empty() || line[line.find_first_not_of(" \t")] != '#') continue;
    if (words[0].starts_with("if")) ++open_conditionals;
    if (words[0] == "endif") --open_conditionals;
    if (open_conditionals == 0 && words.size() == 3 && words[0] == "pragma" && words[1] == "shader_stage")
      found.stage_name = words[2];
    read_directive(line, words, found);
  }
  return found;
}

}  // namespace baker::config
