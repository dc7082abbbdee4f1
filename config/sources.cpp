#include "config/sources.hpp"

#include <vector>

#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {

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

bool may_declare_stage(std::string_view path) {
  return path.ends_with(".glsl") || language_of_file(path) == Language::hlsl;
}

}  // namespace baker::config
