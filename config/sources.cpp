#include "config/sources.hpp"

#include <algorithm>
#include <set>

#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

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

std::string suggest_neighbour(const Path& path) {
  std::vector<std::string> names = names_in(path.parent());
  std::erase(names, path.filename());
  return suggest(path.filename(), std::vector<std::string_view>(names.begin(), names.end()));
}

std::optional<Stage> stage_of_file(std::string_view path) {
  if (path.ends_with(".glsl") || language_of_file(path) != Language::glsl)
    path = path.substr(0, path.rfind('.'));
  const size_t dot = path.rfind('.');
  return dot == path.npos ? std::nullopt : stage_of_extension(path.substr(dot + 1));
}

bool is_glob(std::string_view path) { return path.find_first_of("*?") != path.npos; }

bool matches_glob(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
  return pattern.contains('/') ? matches_parts(split(pattern, '/'), names) : matches(pattern, names.back());
}

GlobMatches expand_glob(const Project& project, std::string_view pattern) {
  const size_t base_size = pattern.rfind('/', pattern.find_first_of("*?")) + 1;
  GlobWalk walk{project, std::string(pattern.substr(0, base_size)), split(pattern.substr(base_size), '/')};
  if (walk.parts.back() == "**") walk.parts.emplace_back("*");
  walk.visit("", 0);
  return {walk.base, {walk.files.begin(), walk.files.end()}, {walk.folders.begin(), walk.folders.end()}};
}

}  // namespace baker::config
