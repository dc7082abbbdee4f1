#include "config/output_pattern.hpp"

#include <algorithm>

#include "config/project.hpp"
#include "config/words.hpp"
#include "support/text.hpp"

namespace baker::config {
namespace {

constexpr std::string_view placeholders[] = {"name", "index", "ext", "backend", "stage", "source", "stem"};

std::string value_of(const std::string& placeholder, const Shader& shader, uint64_t index,
                     std::string_view extension) {
  if (placeholder == "name") return shader.name;
  if (placeholder == "index") return std::to_string(index);
  if (placeholder == "ext") return std::string(extension);
  if (placeholder == "backend") return shader.backend;
  if (placeholder == "stage") return std::string(name_of(shader.stage));
  if (placeholder == "source") return shader.source.filename();
  if (placeholder == "stem") return shader.source.stem();
  return shader.axes[find_axis(shader.axes, placeholder).value()].value_in(index).name;
}

}  // namespace

Result<OutputPattern> OutputPattern::parse(std::string_view text) {
  OutputPattern pattern;
  std::string sample;  // The path that results if every placeholder has a harmless value.
  while (!text.empty()) {
    const bool is_placeholder = text.starts_with('{');
    const size_t end = text.find_first_of("{}", is_placeholder ? 1 : 0);
    const bool is_closed = end != text.npos && text[end] == '}';
    if (is_closed != is_placeholder) return fail("its braces do not pair; write a placeholder as {{name}}");
    const std::string_view part = is_placeholder ? text.substr(1, end - 1) : text.substr(0, end);
    pattern.parts.push_back({std::string(part), is_placeholder});
    sample += is_placeholder ? "x" : part;
    text.remove_prefix(part.size() + (is_placeholder ? 2 : 0));
  }
  if (const std::string_view objection = objection_to_output_path(sample); !objection.empty())
    return fail("{}", objection);
  return pattern;
}

bool OutputPattern::uses(std::string_view placeholder) const {
  return std::ranges::any_of(
      parts, [&](const Part& each) { return each.is_placeholder && each.text == placeholder; });
}

Result<void> OutputPattern::check(const Shader& shader) const {
  if (shader.backend.empty() && uses("backend"))
    return fail("the 'output' of {} has {{backend}}, and the manifest has no 'backends'", shader.name);
  std::vector<std::string_view> known = names_of(shader.axes);
  known.insert(known.begin(), std::begin(placeholders), std::end(placeholders));
  for (const auto& [text, is_placeholder] : parts) {
    if (is_placeholder && std::ranges::count(known, text) == 0)
      return fail("the 'output' of {} has {{{}}}, which is not one of its axes{}", shader.name, text,
                  suggest_or_list(text, known));
  }
  return {};
}

std::string OutputPattern::expand(const Shader& shader, uint64_t index, std::string_view extension) const {
  std::string path;
  for (const auto& [text, is_placeholder] : parts)
    path += is_placeholder ? value_of(text, shader, index, extension) : text;
  return path;
}

std::string_view objection_to_output_path(std::string_view path) {
  if (path.find_first_of("\\:*?\"<>|") != path.npos || std::ranges::any_of(path, is_control))
    return "leave out control characters and \\ : * ? \" < > |";
  const std::vector<std::string_view> parts = split(path, '/');
  if (disks_ignore_case ? equals_ignoring_case(parts.front(), "index.json") : parts.front() == "index.json")
    return "the output folder has a file of that name";
  if (std::ranges::any_of(parts, [](std::string_view part) { return part.empty() || part.starts_with('.'); }))
    return "no part of it may be empty or start with '.'";
  return {};
}

}  // namespace baker::config
