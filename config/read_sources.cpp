// From the `source` of an entry under `shaders` to its files, each with a name, a stage and a language.
#include <algorithm>
#include <set>

#include "config/directives.hpp"
#include "config/glob.hpp"
#include "config/keys.hpp"
#include "config/reader.hpp"
#include "config/sources.hpp"
#include "config/stage_aliases.hpp"
#include "config/words.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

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

class SourceReader {
 public:
  SourceReader(Reader& reader, const Field& entry, const Shader& common, StageMacros stage_macros,
               Project& project)
      : reader_(reader),
        project_(project),
        node_(*entry.value),
        source_(node_.kind == Node::Kind::map ? node_.find("source") : &node_),
        shader_(common),
        stage_macros_(std::move(stage_macros)) {
    if (!source_ || node_.kind == Node::Kind::empty) source_ = entry.key;
  }

  EntryShaders read() {
    if (const Node* language = node_.find("language"))
      language_ = static_cast<Language>(reader_.choice(*language, "language", language_names).value_or(0));
    if (const Node* stage = node_.find("stage")) stage_ = read_stage(reader_, *stage).value_or(Stage::vert);
    if (const Node* macro = node_.find("stage_macro")) stage_macros_ = read_stage_macros(reader_, *macro);
    read_patterns();
    return {std::move(shaders_), is_glob_};
  }

 private:
  /// An item of `source` that starts with '!'.
  struct Exclusion {
    const Node* node = nullptr;
    std::string pattern;
    bool has_matched = false;
  };

  void read_patterns() {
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

  /// Returns false, and reads nothing, unless the item starts with '!'.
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
    if (is_include || directives.stage_name.empty()) return std::nullopt;
    if (const std::optional<Stage> stage = parse_stage(directives.stage_name)) return stage;
    // In GLSL the preprocessor refuses the pragma, whatever the stage, so only this shader fails.
    if (language_of(source) != Language::glsl)
      reader_.error(shader_.place, fmt::format("the #pragma shader_stage of {} has the unknown stage {}",
                                               quote(source), quote(directives.stage_name)));
    return Stage::vert;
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

  Reader& reader_;
  Project& project_;
  const Node& node_;
  const Node* source_;
  const Shader& shader_;
  StageMacros stage_macros_;
  std::optional<Stage> stage_;
  std::optional<Language> language_;
  bool is_glob_ = false;
  std::vector<Exclusion> exclusions_;
  std::set<std::string> added_sources_;
  std::vector<Shader> shaders_;
};

}  // namespace

EntryShaders read_sources(Reader& reader, const Field& entry, const Shader& common,
                          const StageMacros& stage_macros, Project& project) {
  return SourceReader(reader, entry, common, stage_macros, project).read();
}

}  // namespace baker::config
