#include "config/glob.hpp"

#include <algorithm>
#include <set>

#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

/// The positions of the opening brace, the commas and the closing brace of the leftmost group. As in a shell,
/// braces with no comma between them are plain text.
std::vector<size_t> first_brace_group(std::string_view pattern) {
  std::vector<std::vector<size_t>> open;
  std::vector<size_t> first;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '{') open.push_back({at});
    if (open.empty() || (pattern[at] != ',' && pattern[at] != '}')) continue;
    open.back().push_back(at);
    if (pattern[at] == ',') continue;
    if (open.back().size() > 2 && (first.empty() || open.back().front() < first.front())) first = open.back();
    open.pop_back();
  }
  return first;
}

size_t first_wildcard(std::string_view pattern) {
  const std::vector<size_t> group = first_brace_group(pattern);
  return std::min(pattern.find_first_of("*?"), group.empty() ? pattern.npos : group.front());
}

/// Goes back only to the latest star, which is enough and keeps the time quadratic.
bool matches(std::string_view pattern, std::string_view name) {
  if (name.starts_with('.') && !pattern.starts_with('.')) return false;
  size_t at = 0;
  size_t after_star = pattern.npos;
  size_t retry = 0;
  for (size_t read = 0; read < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      retry = read;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[read])) {
      ++at;
      ++read;
    } else if (after_star != pattern.npos) {
      at = after_star;
      read = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == pattern.npos;
}

bool matches_parts(std::span<const std::string_view> pattern, std::span<const std::string_view> path) {
  // Whether the parts of the pattern so far match the first N names.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string_view part : pattern) {
    std::vector<bool> next(reached.size());
    for (size_t count = 0; count < reached.size(); ++count) {
      next[count] = part == "**" ? reached[count] || (count != 0 && next[count - 1])
                                 : count != 0 && reached[count - 1] && matches(part, path[count - 1]);
    }
    reached = std::move(next);
  }
  return reached.back();
}

struct GlobWalk {
  const Project& project;
  Path base;
  std::vector<std::string_view> parts;
  std::set<std::pair<Path, size_t>> visited;
  std::set<std::string> files;
  std::set<Path> folders;

  void visit(const Path& below, size_t part) {
    if (!visited.emplace(below, part).second) return;
    const Path folder = (base / below).without_dots();
    folders.insert(folder);
    const bool any_depth = parts[part] == "**";
    if (any_depth) visit(below, part + 1);
    for (const auto& [name, type, link] : entries_in(project.resolve(folder))) {
      if (!matches(parts[part], name)) continue;
      // The target of a link is created and deleted in its own folder, so that is a dependency too.
      if (!any_depth && !link.empty()) folders.insert((folder / link).parent());
      if (part + 1 == parts.size()) {
        if (type == FileType::regular) files.insert(below / name);
      } else if (type == FileType::folder && !(any_depth && !link.empty())) {
        visit(below / name, any_depth ? part : part + 1);
      }
    }
  }
};

}  // namespace

bool is_glob(std::string_view path) { return first_wildcard(path) != path.npos; }

std::optional<std::vector<std::string>> expand_braces(std::string_view pattern) {
  std::vector<std::string> patterns{std::string(pattern)};
  for (size_t at = 0; at < patterns.size();) {
    const std::vector<size_t> group = first_brace_group(patterns[at]);
    if (group.empty()) {
      ++at;
      continue;
    }
    if (patterns.size() + group.size() - 2 > max_brace_patterns) return std::nullopt;
    const std::string whole = patterns[at];
    const auto with_choice = [&](size_t choice) {
      return whole.substr(0, group.front()) +
             whole.substr(group[choice] + 1, group[choice + 1] - group[choice] - 1) +
             whole.substr(group.back() + 1);
    };
    patterns[at] = with_choice(0);
    for (size_t choice = 1; choice + 1 < group.size(); ++choice) patterns.push_back(with_choice(choice));
  }
  return patterns;
}

bool matches_glob(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
  return std::ranges::any_of(
      expand_braces(pattern).value_or(std::vector<std::string>()), [&](const std::string& each) {
        return each.contains('/') ? matches_parts(split(each, '/'), names) : matches(each, names.back());
      });
}

GlobMatches expand_glob(const Project& project, std::string_view pattern) {
  const size_t base_size = pattern.rfind('/', first_wildcard(pattern)) + 1;
  GlobWalk walk{project, std::string(pattern.substr(0, base_size))};
  for (const std::string& each :
       expand_braces(pattern.substr(base_size)).value_or(std::vector<std::string>())) {
    walk.parts = split(each, '/');
    std::erase_if(walk.parts, [](std::string_view part) { return part.empty() || part == "."; });
    if (walk.parts.empty()) continue;
    if (walk.parts.back() == "**") walk.parts.emplace_back("*");
    walk.visited.clear();
    walk.visit("", 0);
  }
  return {walk.base, {walk.files.begin(), walk.files.end()}, {walk.folders.begin(), walk.folders.end()}};
}

}  // namespace baker::config
