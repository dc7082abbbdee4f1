// Takes typed values from YAML nodes. A mistake is recorded and reading goes on, so one run shows them all.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/manifest.hpp"
#include "config/yaml_tree.hpp"

namespace baker::config {

class ManifestFiles;

class Reader {
 public:
  /// The project is the one that is being read. It names the files that places are in.
  Reader(const Project& project, const LoadSettings& settings);

  const LoadSettings& settings() const { return settings_; }
  std::span<const std::string_view> option_keys() const { return option_keys_; }

  void error(Place place, std::string message);
  void warn(Place place, std::string message);
  /// For a message about a flag, or about a file that is not a manifest.
  void report(Diagnostic diagnostic);
  /// "on line 3" for a message at `here`, with the file's name if `there` is in another.
  std::string where(Place there, Place here) const;
  /// For a warning that would go away if `path` appeared.
  void note_missing(Path path) { missing_paths_.push_back(std::move(path)); }
  const std::vector<Path>& missing_paths() const { return missing_paths_; }
  size_t error_count() const { return error_count_; }
  std::vector<Diagnostic> take_diagnostics();

  /// A map's fields. An empty node has none.
  std::span<const Field> fields(const Node& node);
  /// A list's items. An empty node has none, and a single text counts as a list of one.
  std::vector<const Node*> items(const Node& node);
  /// Checks that `node` is a map whose keys are all among `keys` and `more_keys`.
  void check_keys(const Node& node, std::span<const std::string_view> keys,
                  std::span<const std::string_view> more_keys = {});

  std::optional<std::string> text(const Node& node);
  std::optional<bool> truth(const Node& node);
  std::optional<uint32_t> whole_number(const Node& node);
  /// With forward slashes, and without "." or repeated slashes.
  std::optional<std::string> path(const Node& node);
  /// The same for a path that may be a glob.
  std::optional<std::string> pattern(const Node& node);
  /// A path is typed relative to the manifest that holds `node`. This makes it relative to the project's
  /// root.
  std::string from_root(const Node& node, const std::string& typed) const;
  /// The position of the node's text in `names`.
  std::optional<size_t> choice(const Node& node, std::string_view what,
                               std::span<const std::string_view> names);

  bool check_macro_name(const Node& node);
  /// Refuses what could end a #define or start another directive.
  std::optional<std::string> macro_value(const Node& node);
  std::vector<Define> macros(const Node& node);

  /// As `parse_rule`.
  std::optional<Rule> rule(const Node& node, std::span<const Axis> axes,
                           std::span<const Axis> project_axes = {});

 private:
  void wrong_kind(const Node& node, std::string_view expected);

  const Project& project_;
  const LoadSettings& settings_;
  std::vector<std::string_view> option_keys_;
  std::vector<Diagnostic> diagnostics_;
  std::vector<Path> missing_paths_;
  size_t error_count_ = 0;
};

/// Each of these says why the text cannot be used, or nothing if it can.
std::string objection_to_macro_name(std::string_view name);
std::string objection_to_macro_value(std::string_view value);

/// The options among the keys of `map`. Paths are looked for below `project.root`.
OptionChanges read_options(Reader& reader, const Node& map, const Project& project);

/// The axes of a `permutations` map, with their strides. Empty after a mistake.
std::optional<std::vector<Axis>> read_axes(Reader& reader, const Node& map);

/// A copy of a `permutations` map, with the axes of the sets that it names in the place of its `$use`.
Node with_axis_sets(Reader& reader, const Node& map, const Node& sets);

/// The macro that a `stage_macro` gives each stage.
using StageMacros = std::map<Stage, std::string>;
StageMacros read_stage_macros(Reader& reader, const Node& node);
std::optional<Stage> read_stage(Reader& reader, const Node& node);

/// The shaders of one entry under `shaders`.
struct EntryShaders {
  std::vector<Shader> shaders;
  bool is_glob = false;  ///< The entry's source is a glob or a list, and not one file.
};

/// Gives each source of the entry a copy of `common`, which has the entry's name, options and axes.
EntryShaders read_sources(Reader& reader, const Field& entry, const Shader& common,
                          const StageMacros& stage_macros, Project& project);

/// Adds the shaders of all the files to `project`.
void read_shaders(Reader& reader, const ManifestFiles& files, Project& project);

/// Checks every profile, and applies the chosen ones and then the command line to each shader.
void read_profiles(Reader& reader, const Node& map, Project& project);

/// Removes the shaders that a profile skips, and the groups that have one. This comes after everything that
/// may name them has been read.
void remove_skipped_shaders(Project& project);

/// Adds the groups of the `groups` map to a project that has its shaders.
void read_groups(Reader& reader, const Node& map, Project& project);

/// Tells each shader of a complete project what follows from its groups.
void relate_stages(Reader& reader, Project& project);

/// The rule for each of the project's shaders, or none after a mistake.
std::vector<Rule> read_only_rule(Reader& reader, const Node& node, const Project& project);

/// For each of the project's shaders, whether a pattern of `skip` matches it. `list` may be null.
std::vector<bool> read_skips(Reader& reader, const Node* list, const Project& project);

/// Replaces the shaders and groups of an otherwise complete project by their copies for each backend.
void read_backends(Reader& reader, const Node& map, Project& project);

/// If the settings have usage records, narrows each shader of a complete project to what they hold.
void keep_used_permutations(Reader& reader, Project& project);

}  // namespace baker::config
