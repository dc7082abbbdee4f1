#include <algorithm>
#include <map>
#include <set>

#include "config/directives.hpp"
#include "config/glob.hpp"
#include "config/keys.hpp"
#include "config/manifest_files.hpp"
#include "config/permutations.hpp"
#include "config/reader.hpp"
#include "config/search.hpp"
#include "config/sources.hpp"
#include "config/words.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace baker::config {
namespace {

/// In an item of `list`. No axis can have this name.
constexpr std::string_view label_key = "$label";
constexpr size_t max_scanned_bytes = size_t{64} << 20;

/// Why `name` cannot be a folder below the output folder, on any system that outputs are copied to.
std::string_view why_invalid_name(std::string_view name) {
  if (const std::string_view objection = objection_to_output_path(name); !objection.empty()) return objection;
  for (const std::string_view part : split(name, '/')) {
    for (const std::string_view extension : {".spv", ".dxil", ".json"}) {
      if (part.ends_with(extension) && parse_number(part.substr(0, part.size() - extension.size())))
        return "it has the form of an output file's name, such as 0.spv";
    }
  }
  return {};
}

/// What the top of a manifest gives its shaders.
struct ShaderDefaults {
  Options options;
  std::map<Stage, std::string> stage_macros;
  const Node* axis_sets = nullptr;
};

class ShaderReader {
 public:
  ShaderReader(Reader& reader, const Field& field, const ShaderDefaults& defaults, Project& project)
      : reader_(reader),
        project_(project),
        node_(*field.value),
        axis_sets_(*defaults.axis_sets),
        source_(node_.kind == Node::Kind::map ? node_.find("source") : &node_),
        shader_{.name = field.key->text, .options = defaults.options, .place = field.key->place},
        stage_macros_(defaults.stage_macros) {
    if (!source_ || node_.kind == Node::Kind::empty) source_ = field.key;
  }

  /// After `read`: whether the entry is a glob or a list, and not one file.
  bool is_glob() const { return is_glob_; }

  /// One shader, or one for each match of a glob.
  std::vector<Shader> read() {
    if (node_.kind == Node::Kind::map) reader_.check_keys(node_, shader_keys, reader_.option_keys());
    read_options(reader_, node_, project_).apply_to(shader_.options);
    if (const Node* language = node_.find("language")) {
      language_ = static_cast<Language>(reader_.choice(*language, "language", language_names).value_or(0));
    }
    read_permutations();
    if (const Node* stage = node_.find("stage")) stage_ = read_stage(reader_, *stage).value_or(Stage::vert);
    if (const Node* macro = node_.find("stage_macro")) stage_macros_ = read_stage_macros(reader_, *macro);
    read_sources();
    return std::move(shaders_);
  }

 private:
  /// An item of `source` that starts with '!'.
  struct Exclusion {
    const Node* node = nullptr;
    std::string pattern;
    bool has_matched = false;
  };

  void read_sources() {
    const bool is_list = source_->kind == Node::Kind::list;
    std::vector<const Node*> items = is_list ? source_->items : std::vector{source_};
    if (is_list) std::erase_if(items, [&](const Node* item) { return read_exclusion(*item); });
    if (items.empty())
      reader_.error(source_->place, "the list needs a file or a glob that does not start with '!'");
    for (const Node* item : items) {
      const std::optional<std::string> typed = reader_.pattern(*item);
      if (!typed) continue;
      const std::string source = path_from_root(*item, *typed);
      // A file may have braces in its name.
      const bool has_wildcards = config::is_glob(*typed) && !is_regular_file(project_.resolve(source));
      is_glob_ = is_list || has_wildcards;
      if (has_wildcards) {
        add_matches(*item, source);
      } else if (!is_excluded(source)) {
        add(*item, is_list ? prefix() + Path(source).filename() : shader_.name, source,
            stage_of(source, false));
      }
    }
    for (const auto& [node, pattern, has_matched] : exclusions_) {
      if (!has_matched) reader_.warn(node->place, fmt::format("{} excludes no file", quote(node->text)));
    }
  }

  std::string path_from_root(const Node& node, const std::string& typed) const {
    return project_.shorten(real_path(shader_.options.mounts, reader_.from_root(node, typed)));
  }

  std::string prefix() const { return shader_.name == no_prefix ? "" : shader_.name + '/'; }

  /// Returns whether the item is one.
  bool read_exclusion(const Node& item) {
    if (!item.text.starts_with('!')) return false;
    Node rest = item;
    rest.text.erase(0, 1);
    if (const std::optional<std::string> typed = reader_.pattern(rest))
      exclusions_.push_back({&item, typed->contains('/') ? path_from_root(item, *typed) : *typed});
    return true;
  }

  bool is_excluded(const std::string& source) {
    bool is_matched = false;
    for (Exclusion& each : exclusions_) {
      if (matches_glob(each.pattern, source)) is_matched = each.has_matched = true;
    }
    return is_matched;
  }

  void add_matches(const Node& item, const std::string& pattern) {
    const GlobMatches matches = expand_glob(project_, pattern);
    std::ranges::copy(matches.folders, std::back_inserter(project_.globbed_folders));
    bool has_matched = false;
    for (const std::string& file : matches.files) {
      if (is_excluded(matches.base + file)) continue;
      const std::optional<Stage> stage = stage_of(matches.base + file, true);
      if (!stage) continue;  // It is an include.
      has_matched = true;
      // A badly named file is not an error in the manifest, so the other shaders still load.
      const std::string_view reason = why_invalid_name(prefix() + file);
      if (!reason.empty() && why_invalid_name(prefix() + "a").empty()) {
        reader_.warn(item.place,
                     fmt::format("{} is skipped, as it cannot name a shader; {}", quote(file), reason));
      } else {
        add(item, prefix() + file, matches.base + file, stage);
      }
    }
    if (has_matched) return;
    std::string_view hint;
    if (pattern.contains('[')) hint = "; the wildcards are *, **, ? and {a,b}";
    if (!matches.files.empty() && exclusions_.empty()) hint = "; its files need a 'stage'";
    reader_.warn(item.place, fmt::format("{} matches no shader{}", quote(pattern), hint));
  }

  /// The entry's `stage` wins over the file's name, which wins over `#pragma shader_stage`.
  std::optional<Stage> stage_of(const std::string& source, bool is_match_of_glob) {
    if (const std::optional<Stage> stage = stage_ ? stage_ : stage_of_file(source)) return stage;
    const Path path = project_.resolve(source);
    if ((is_match_of_glob && !may_declare_stage(source)) || !is_regular_file(path)) return std::nullopt;
    const std::string text = read_file(path, max_scanned_bytes).value_or("");
    project_.stage_sources.push_back({path, hash_bytes(text)});
    if (!text.contains("shader_stage")) return std::nullopt;
    const Directives directives = read_directives(text);
    // An include may hold the pragma for the shaders that use it, but it cannot hold their `#version`.
    const bool is_include =
        is_match_of_glob && language_of(source) == Language::glsl && !directives.has_version;
    return is_include ? std::nullopt : directives.stage;
  }

  Language language_of(const std::string& source) const {
    return language_.value_or(language_of_file(source));
  }

  void add(const Node& item, const std::string& name, const std::string& source, std::optional<Stage> stage) {
    if (!added_sources_.insert(source).second) return;  // Several patterns may match one file.
    if (const std::string_view reason = why_invalid_name(name); !reason.empty()) {
      reader_.error(shader_.place, fmt::format("{} cannot name a shader; {}", quote(name), reason));
    }
    check_source(item, source, stage.has_value());
    Shader& added = shaders_.emplace_back(shader_);
    added.name = name;
    added.source = source;
    added.stage = stage.value_or(Stage::vert);
    added.has_stage_from_pragma = !stage_ && !stage_of_file(source);
    added.language = language_of(source);
    const auto macro = stage_macros_.find(added.stage);
    if (macro != stage_macros_.end() &&
        std::ranges::count(added.options.defines, macro->second, &Define::name) == 0)
      added.options.defines.push_back({macro->second, "1"});
  }

  void check_source(const Node& item, const std::string& source, bool has_stage) {
    constexpr std::string_view other_languages[] = {".wgsl", ".metal"};
    const auto is_extension = [&](std::string_view extension) { return source.ends_with(extension); };
    const bool is_supported = language_ || std::ranges::none_of(other_languages, is_extension);
    const std::string path = project_.resolve(source);
    if (!is_regular_file(path) && std::ranges::count(shader_keys, source) != 0) {
      reader_.error(item.place, fmt::format("{} is a key of a shader; indent it below one", quote(source)));
    } else if (!is_regular_file(path)) {
      reader_.note_missing(path);
      // A missing source is only a warning if the file would be a valid shader once it exists.
      const bool may_appear = reader_.settings().allows_missing_sources && has_stage && is_supported;
      (reader_.*(may_appear ? &Reader::warn : &Reader::error))(
          item.place, fmt::format("there is no file {}{}", quote(source), suggest_neighbour(path)));
    } else if (!is_supported) {
      reader_.error(item.place, fmt::format("{} is not GLSL, HLSL, Slang or SPIR-V", quote(source)));
    } else if (!has_stage) {
      reader_.error(item.place,
                    fmt::format("the name {} does not tell the stage; add one, as in "
                                "'stage: frag', or give the source a #pragma shader_stage outside any #if",
                                quote(source)));
    }
  }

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
  Project& project_;
  const Node& node_;
  const Node& axis_sets_;
  const Node* source_;
  Shader shader_;  ///< What the matches of a glob have in common.
  std::map<Stage, std::string> stage_macros_;
  std::optional<Stage> stage_;
  std::optional<Language> language_;
  bool is_glob_ = false;
  std::vector<Exclusion> exclusions_;
  std::set<std::string> added_sources_;
  std::vector<Shader> shaders_;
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

}  // namespace

void read_shaders(Reader& reader, const ManifestFiles& files, Project& project) {
  std::set<std::string_view> entry_names;
  for (const Field& field : files.merged("shaders").fields) entry_names.insert(field.key->text);
  std::map<std::string, Place> globbed_places;
  for (const ManifestFiles::Section& section : files.sections()) {
    const ShaderDefaults defaults = read_defaults(reader, files, section, project);
    if (section.shaders == nullptr) continue;
    for (const Field& field : section.shaders->fields) {
      ShaderReader shader_reader(reader, field, defaults, project);
      for (Shader& shader : shader_reader.read()) {
        if (shader_reader.is_glob()) {
          if (entry_names.contains(shader.name)) continue;  // An entry of its own takes the place of a match.
          if (const auto [other, is_new] = globbed_places.emplace(shader.name, shader.place); !is_new)
            reader.error(shader.place,
                         fmt::format("the glob {} also gives a shader {}; rename one",
                                     reader.where(other->second, shader.place), quote(shader.name)));
        }
        project.shaders.push_back(std::move(shader));
      }
    }
  }
  if (disks_ignore_case) check_names_differ_beyond_case(reader, project);
}

}  // namespace baker::config
