#include "baker/engine/problems_json.hpp"

namespace baker::engine {
namespace {

Json affected_json(const Affected& affected) {
  Json shared = Json::object();
  for (const config::AxisChoice& choice : affected.shared) shared[choice.axis] = choice.value;
  Json json = {{"shader", affected.shader},
               {"permutations", affected.count},
               {"of", affected.total},
               {"shared", shared}};
  if (!affected.labels.empty()) json["labels"] = affected.labels;
  if (!affected.backends.empty()) json["backends"] = affected.backends;
  return json;
}

void add_excerpt(Json& json, const std::optional<SourceExcerpt>& excerpt) {
  if (!excerpt) return;
  json["source_line"] = excerpt->line;
  json["excerpt"] = {{"before", excerpt->before}};
  if (excerpt->marked) json["excerpt"]["marked"] = *excerpt->marked;
  json["excerpt"]["after"] = excerpt->after;
}

Json note_json(const DiagnosticNote& note) {
  Json json = {{"file", note.file}, {"line", note.line}, {"column", note.column}, {"message", note.message}};
  add_excerpt(json, note.excerpt);
  return json;
}

std::optional<SourceExcerpt> excerpt_in(const Json& json) {
  if (!json.contains("source_line")) return std::nullopt;
  const std::string line = json.at("source_line");
  // An older daemon sends the line alone.
  if (!json.contains("excerpt")) return make_excerpt(line, json.at("column"), 1);
  const Json& parts = json.at("excerpt");
  SourceExcerpt excerpt{.line = line, .before = parts.at("before"), .after = parts.at("after")};
  if (parts.contains("marked")) excerpt.marked = parts.at("marked").get<std::string>();
  return excerpt;
}

}  // namespace

void to_json(Json& json, const Problem& problem) {
  const auto& [diagnostic, affected, annotation, virtual_file] = problem;
  json = {{"severity", name_of(diagnostic.severity)},
          {"file", diagnostic.file},
          {"line", diagnostic.line},
          {"column", diagnostic.column},
          {"message", diagnostic.message},
          {"affects", Json::array()}};
  for (const Affected& each : affected) json["affects"].push_back(affected_json(each));
  add_excerpt(json, annotation.excerpt);
  for (const auto& [file, line, column] : annotation.included_from)
    json["included_from"].push_back({{"file", file}, {"line", line}, {"column", column}});
  for (const DiagnosticNote& note : annotation.notes) json["notes"].push_back(note_json(note));
  if (!virtual_file.empty()) json["virtual_file"] = virtual_file;
  if (!affected.empty())
    json["affects_text"] = describe_affected(problem).substr(std::string_view("\n  ").size());
}

Annotation parse_annotation(std::string_view problem) {
  try {
    Json json = Json::parse(problem);
    Annotation annotation{.excerpt = excerpt_in(json)};
    for (const Json& site : json["included_from"])
      annotation.included_from.push_back({site.at("file"), site.at("line"), site.at("column")});
    for (const Json& note : json["notes"]) {
      annotation.notes.push_back(
          {note.at("file"), note.at("line"), note.at("column"), note.at("message"), excerpt_in(note)});
    }
    return annotation;
  } catch (const Json::exception&) {
    return {};
  }
}

Json check_json(const Counts& counts, const std::vector<Problem>& problems) {
  return {{"permutations", counts.permutations},           {"compiled", counts.compiled},
          {"passed", counts.permutations - counts.failed}, {"failed", counts.failed - counts.not_checkable},
          {"not_checkable", counts.not_checkable},         {"diagnostics", problems}};
}

Json values_json(const config::Shader& shader, uint64_t index) {
  Json values = Json::object();
  for (const config::Axis& axis : shader.axes) values[axis.name] = axis.value_in(index).name;
  return values;
}

}  // namespace baker::engine
