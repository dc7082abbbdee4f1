#include <algorithm>
#include <map>
#include <set>

#include "config/keys.hpp"
#include "config/manifest_files.hpp"
#include "config/permutations.hpp"
#include "config/reader.hpp"
#include "config/search.hpp"
#include "config/words.hpp"
#include "support/text.hpp"

namespace baker::config {
namespace {

/// In an item of `list`. No axis can have this name.
constexpr std::string_view label_key = "$label";

/// What the top of a manifest gives its shaders.
struct ShaderDefaults {
  Options options;
  StageMacros stage_macros;
  const Node* axis_sets = nullptr;
};

/// Reads what all the shaders of one entry have in common: options, axes and rules.
class EntryReader {
 public:
  EntryReader(Reader& reader, const Field& entry, const ShaderDefaults& defaults, const Project& project)
      : reader_(reader),
        project_(project),
        node_(*entry.value),
        axis_sets_(*defaults.axis_sets),
        shader_{.name = entry.key->text, .options = defaults.options, .place = entry.key->place} {}

  Shader read() {
    if (node_.kind == Node::Kind::map) reader_.check_keys(node_, shader_keys, reader_.option_keys());
    read_options(reader_, node_, project_).apply_to(shader_.options);
    read_permutations();
    return std::move(shader_);
  }

 private:
  /// Each rule is checked against the permutations that the keys read before it still allow.
  void read_permutations() {
    const Node* typed_axes = node_.find("permutations");
    const size_t errors_before = reader_.error_count();
    const Node axes_node = typed_axes != nullptr ? with_axis_sets(reader_, *typed_axes, axis_sets_) : Node();
    if (reader_.error_count() != errors_before) return;
    std::optional<std::vector<Axis>> axes = read_axes(reader_, axes_node);
    if (!axes) return;
    shader_.axes = std::move(*axes);
    for (uint32_t axis = 0; axis < shader_.axes.size(); ++axis) require_when(axis);
    if (const Node* list = node_.find("list")) read_list(*list);
    for (const Axis& axis : shader_.axes) {
      if (axis.when) check_matches(*axes_node.find(axis.name)->find("when"), *axis.when);
    }
    if (const Node* exclude = node_.find("exclude")) read_exclusions(*exclude);
    if (const Node* overrides = node_.find("overrides")) {
      for (const Node* item : reader_.items(*overrides)) read_override(*item);
    }
  }

  void require_when(uint32_t position) {
    const Axis& axis = shader_.axes[position];
    if (!axis.when) return;
    const Rule at_default = Rule::has_value(shader_.axes, position, axis.default_value);
    shader_.requirements.push_back({.kind = Rule::Kind::any, .operands = {*axis.when, at_default}});
  }

  void check_matches(const Node& node, const Rule& rule) {
    if (!matches_nothing(shader_, rule)) return;
    reader_.warn(node.place,
                 fmt::format("the rule {} matches no permutation of {}", quote(node.text), shader_.name));
  }

  void read_list(const Node& list) {
    std::set<uint64_t> indices;
    for (const Node* item : reader_.items(list)) {
      const std::optional<uint64_t> index = read_listed(*item);
      if (index && !indices.insert(*index).second)
        reader_.warn(item->place, "this permutation is listed twice");
    }
    if (list.items.empty()) reader_.warn(list.place, fmt::format("the list of {} is empty", shader_.name));
    shader_.listed.emplace(indices.begin(), indices.end());
  }

  std::optional<uint64_t> read_listed(const Node& map) {
    std::vector<AxisChoice> choices;
    for (const auto& [key, value] : reader_.fields(map)) {
      if (key->text != label_key) choices.push_back({key->text, value->text});
    }
    const Result<uint64_t> index = index_of(shader_, choices);
    if (!index) {
      reader_.error(map.place, index.error().message);
      return std::nullopt;
    }
    if (!shader_.allows(*index)) {
      reader_.error(map.place, "this permutation sets an axis whose 'when' is false; leave that axis out");
    }
    if (const Node* labels = map.find(label_key)) {
      for (const Node* label : reader_.items(*labels))
        shader_.labels[*index].push_back(reader_.text(*label).value_or(""));
    }
    return *index;
  }

  void read_exclusions(const Node& list) {
    // Rules may overlap, so each is checked before any takes effect.
    std::vector<Rule> kept;
    for (const Node* item : reader_.items(list)) {
      const std::optional<Rule> rule = reader_.rule(*item, shader_.axes);
      if (!rule) continue;
      check_matches(*item, *rule);
      kept.push_back(rule->negated());
    }
    std::ranges::move(kept, std::back_inserter(shader_.requirements));
    if (matches_nothing(shader_, Rule{})) {
      reader_.warn(list.place, fmt::format("these rules exclude every permutation of {}", shader_.name));
    }
  }

  void read_override(const Node& map) {
    reader_.check_keys(map, override_keys, reader_.option_keys());
    OptionChanges changes = read_options(reader_, map, project_);
    const Node* when = map.find("when");
    if (!when) return reader_.error(map.place, "an override needs a rule under 'when'");
    std::optional<Rule> rule = reader_.rule(*when, shader_.axes);
    if (!rule) return;
    check_matches(*when, *rule);
    shader_.overrides.push_back({std::move(*rule), std::move(changes)});
  }

  Reader& reader_;
  const Project& project_;
  const Node& node_;
  const Node& axis_sets_;
  Shader shader_;
};

/// Their outputs would share a folder.
void check_names_differ_beyond_case(Reader& reader, const Project& project) {
  std::map<std::string, std::string_view> names;
  for (const Shader& shader : project.shaders) {
    std::string lower = shader.name;
    std::ranges::transform(lower, lower.begin(), to_lower);
    if (const std::string_view other = names.try_emplace(lower, shader.name).first->second;
        other != shader.name)
      reader.error(shader.place,
                   fmt::format("{} and {} differ only in letter case, which this system ignores; rename one",
                               quote(other), quote(shader.name)));
  }
}

ShaderDefaults read_defaults(Reader& reader, const ManifestFiles& files,
                             const ManifestFiles::Section& section, const Project& project) {
  ShaderDefaults defaults{.axis_sets = &files.merged("axis_sets")};
  for (const Node* level : section.levels) {
    read_options(reader, *level, project).apply_to(defaults.options);
    if (const Node* macro = level->find("stage_macro"))
      defaults.stage_macros = read_stage_macros(reader, *macro);
  }
  return defaults;
}

/// An entry for one file takes the place of a glob's match of the same name. Across manifests that holds only
/// for the same source, since anything else is a clash of names.
void add_entries(Reader& reader, std::span<EntryShaders> entries, Project& project) {
  std::map<std::string, std::pair<Place, Path>> singles;
  std::set<Path> single_sources;
  for (const auto& [shaders, is_glob] : entries) {
    if (is_glob || shaders.empty()) continue;
    singles.try_emplace(shaders[0].name, shaders[0].place, shaders[0].source.normal());
    single_sources.insert(shaders[0].source.normal());
  }
  const auto is_displaced = [&](const Shader& match) {
    if (match.has_stage_from_pragma && single_sources.contains(match.source.normal())) return true;
    const auto single = singles.find(match.name);
    if (single == singles.end()) return false;
    const auto& [place, source] = single->second;
    if (place.file != match.place.file && source != match.source.normal())
      reader.error(match.place, fmt::format("the entry {} also gives a shader {}; rename one",
                                            reader.where(place, match.place), quote(match.name)));
    return true;
  };
  std::map<std::string, Place> globbed_places;
  for (auto& [shaders, is_glob] : entries) {
    for (Shader& shader : shaders) {
      if (is_glob && is_displaced(shader)) continue;
      if (const auto [other, is_new] = globbed_places.emplace(shader.name, shader.place); is_glob && !is_new)
        reader.error(shader.place,
                     fmt::format("the glob {} also gives a shader {}; rename one",
                                 reader.where(other->second, shader.place), quote(shader.name)));
      project.shaders.push_back(std::move(shader));
    }
  }
}

}  // namespace

void read_shaders(Reader& reader, const ManifestFiles& files, Project& project) {
  std::vector<EntryShaders> entries;
  for (const ManifestFiles::Section& section : files.sections()) {
    const ShaderDefaults defaults = read_defaults(reader, files, section, project);
    if (section.shaders == nullptr) continue;
    for (const Field& entry : section.shaders->fields) {
      const Shader common = EntryReader(reader, entry, defaults, project).read();
      entries.push_back(read_sources(reader, entry, common, defaults.stage_macros, project));
    }
  }
  add_entries(reader, entries, project);
  if (disks_ignore_case) check_names_differ_beyond_case(reader, project);
}

}  // namespace baker::config
