#include <fmt/ranges.h>

#include <algorithm>

#include "config/reader.hpp"
#include "config/sources.hpp"
#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

template <class Enum>
std::optional<Enum> read_enum(Reader& reader, const Node* node, std::string_view what,
                              std::span<const std::string_view> names) {
  const std::optional<size_t> position = node ? reader.choice(*node, what, names) : std::nullopt;
  if (!position) return std::nullopt;
  return static_cast<Enum>(*position);
}

template <class T>
OptionValue value_or_unset(std::optional<T> value) {
  return value ? OptionValue(std::move(*value)) : OptionValue();
}

std::optional<uint32_t> read_choice(Reader& reader, const Node& node, const OptionSpec& spec) {
  const std::optional<size_t> position = reader.choice(node, spec.noun, spec.choices);
  return position ? std::optional(static_cast<uint32_t>(*position)) : std::nullopt;
}

std::optional<std::string> read_text(Reader& reader, const Node& node, const OptionSpec& spec) {
  if (!spec.choices.empty() && !read_choice(reader, node, spec)) return std::nullopt;
  if (spec.format.allows(node.text)) return reader.text(node);
  reader.error(node.place, fmt::format("expected {}", spec.format.expected));
  return std::nullopt;
}

std::vector<std::string> read_list(Reader& reader, const Node& list, const OptionSpec& spec) {
  std::vector<std::string> texts;
  for (const Node* item : reader.items(list)) {
    if (std::optional<std::string> text = read_text(reader, *item, spec)) texts.push_back(std::move(*text));
  }
  const std::string objection = spec.format.objection_to != nullptr ? spec.format.objection_to(texts) : "";
  if (!objection.empty()) reader.error(list.place, objection);
  return texts;
}

NamedNumbers read_named_numbers(Reader& reader, const Node& map, const OptionSpec& spec) {
  NamedNumbers numbers;
  for (const auto& [key, value] : reader.fields(map)) {
    const std::optional<uint32_t> name = read_choice(reader, *key, spec);
    const std::optional<uint32_t> number = reader.whole_number(*value);
    if (name && number) numbers.emplace_back(spec.choices[*name], *number);
  }
  return numbers;
}

NumberedMaps read_numbered_maps(Reader& reader, const Node& map, const OptionSpec& spec) {
  NumberedMaps maps;
  for (const auto& [key, value] : reader.fields(map)) {
    if (const std::optional<uint32_t> number = reader.whole_number(*key))
      maps.emplace_back(*number, read_named_numbers(reader, *value, spec));
  }
  return maps;
}

/// A boolean may have choices besides true and false, as `debug` has "full".
OptionValue read_boolean(Reader& reader, const Node& node, const OptionSpec& spec) {
  if (std::ranges::count(spec.choices, node.text) != 0)
    return value_or_unset(read_choice(reader, node, spec));
  if (spec.choices.empty() || node.text.empty() || parse_truth(node.text))
    return value_or_unset(reader.truth(node));
  reader.error(node.place, fmt::format("expected true, false or {}, found {}",
                                       fmt::join(spec.choices, " or "), quote(node.text)));
  return {};
}

/// After an error the value may be unset.
OptionValue read_value(Reader& reader, const Node& node, const OptionSpec& spec) {
  switch (spec.kind) {
    case OptionKind::boolean: return read_boolean(reader, node, spec);
    case OptionKind::choice: return value_or_unset(read_choice(reader, node, spec));
    case OptionKind::number: return value_or_unset(reader.whole_number(node));
    case OptionKind::text: return value_or_unset(read_text(reader, node, spec));
    case OptionKind::list: return read_list(reader, node, spec);
    case OptionKind::named_numbers: return read_named_numbers(reader, node, spec);
    case OptionKind::numbered_maps: return read_numbered_maps(reader, node, spec);
  }
  std::unreachable();
}

/// A folder that is missing may yet be generated, so it is only a warning.
std::optional<std::string> read_folder(Reader& reader, const Node& node, const Project& project) {
  std::optional<std::string> folder = reader.path(node);
  if (folder) folder = reader.from_root(node, *folder);
  if (folder && !is_folder(project.resolve(*folder))) {
    reader.note_missing(project.resolve(*folder));
    reader.warn(node.place, fmt::format("there is no folder {}{}", quote(*folder),
                                        suggest_neighbour(project.resolve(*folder))));
  }
  return folder ? std::optional(project.shorten(*folder)) : std::nullopt;
}

std::vector<Mount> read_mounts(Reader& reader, const Node& map, const Project& project) {
  std::vector<Mount> mounts;
  for (const auto& [key, value] : reader.fields(map)) {
    const std::optional<std::string> prefix = reader.path(*key);
    const std::optional<std::string> folder = read_folder(reader, *value, project);
    if (!prefix || !folder) continue;
    if (prefix->starts_with('/') && *prefix != "/") {
      mounts.push_back({*prefix, *folder});
    } else {
      reader.error(key->place, fmt::format("a mount is named like /Plugin/Water, not {}", quote(*prefix)));
    }
  }
  return mounts;
}

std::optional<OutputPattern> read_output(Reader& reader, const Node& node) {
  if (node.kind == Node::Kind::map) {
    reader.error(node.place, "YAML reads a leading '{' as a map; put the pattern in quotes");
    return std::nullopt;
  }
  const std::optional<std::string> text = reader.path(node);
  if (!text) return std::nullopt;
  Result<OutputPattern> pattern = OutputPattern::parse(*text);
  if (pattern) return std::move(*pattern);
  reader.error(node.place, fmt::format("{} cannot name a file below the output folder; {}", quote(node.text),
                                       pattern.error().message));
  return std::nullopt;
}

}  // namespace

OptionChanges read_options(Reader& reader, const Node& map, const Project& project) {
  OptionChanges changes;
  changes.target = read_enum<Target>(reader, map.find("target"), "target", target_names);
  changes.compiler = read_enum<Compiler>(reader, map.find("compiler"), "compiler", compiler_names);
  for (const OptionSpec& spec : reader.settings().options) {
    if (const Node* node = map.find(spec.key))
      changes.settings.push_back({spec.id, read_value(reader, *node, spec)});
  }
  if (const Node* folders = map.find("include_dirs")) {
    for (const Node* item : reader.items(*folders)) {
      if (auto folder = read_folder(reader, *item, project))
        changes.include_dirs.push_back(std::move(*folder));
    }
  }
  if (const Node* mounts = map.find("mounts")) changes.mounts = read_mounts(reader, *mounts, project);
  if (const Node* defines = map.find("defines")) changes.defines = reader.macros(*defines);
  if (const Node* output = map.find("output")) changes.output = read_output(reader, *output);
  return changes;
}

}  // namespace baker::config
