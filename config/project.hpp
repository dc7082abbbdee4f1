// What a manifest says, checked and ready to use.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/output_pattern.hpp"
#include "config/rule.hpp"
#include "support/hash.hpp"
#include "support/option.hpp"
#include "support/path.hpp"
#include "support/result.hpp"
#include "support/shader_kinds.hpp"

namespace baker::config {

/// `#define name value`. The value is one line of text, as it was typed.
struct Define {
  std::string name;
  std::string value;

  bool operator==(const Define&) const = default;
};

/// From "NAME=value", or from "NAME", which is 1.
Define parse_define(std::string_view text);

/// Includes that start with `prefix`, such as "/Plugin/Water", are looked up in `folder`.
struct Mount {
  std::string prefix;  ///< Starts with a slash and does not end with one.
  Path folder;

  bool operator==(const Mount&) const = default;
};

/// "/Plugin/Water/a.ush" for a file below a mount's folder, and otherwise nothing. The deepest folder wins.
std::string virtual_path(std::span<const Mount> mounts, const Path& path);
/// The other way. A path below no mount stays as it is.
std::string real_path(std::span<const Mount> mounts, const std::string& path);

/// How to compile. Paths are relative to `Project::root`, unless they were typed as absolute.
struct Options {
  Target target = Target::vulkan1_0;
  std::optional<Compiler> compiler;  ///< Empty for the default of the language and target.
  /// The options of `LoadSettings::options`, from the outermost level to the innermost. A later one wins.
  std::vector<OptionSetting> settings;
  std::vector<Path> include_dirs;       ///< In search order.
  std::vector<Mount> mounts;            ///< A prefix comes before any shorter one that it starts with.
  std::vector<Define> defines;          ///< Each name once.
  bool is_target_chosen = false;        ///< Otherwise `target` is the default, and Slang has another.
  std::optional<OutputPattern> output;  ///< Empty for `[backend/]name/index.ext`.

  bool operator==(const Options&) const = default;
};

/// The options that one part of a manifest sets.
struct OptionChanges {
  std::optional<Target> target;
  std::optional<Compiler> compiler;
  std::vector<OptionSetting> settings;
  std::vector<Path> include_dirs;  ///< Searched before those that were there.
  std::vector<Mount> mounts;
  std::vector<Define> defines;
  std::optional<OutputPattern> output;

  void apply_to(Options& options) const;
  /// Adds changes that win over these.
  void append(const OptionChanges& later);
};

struct Place {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t file = 0;  ///< Zero for the manifest, and from 1 on a position in `Project::included`.
};

enum class AxisKind : uint8_t {
  boolean,  ///< The macro is 0 or 1.
  flag,     ///< The macro is undefined or 1.
  list,     ///< The macro is one of the values.
  choice    ///< Each value sets macros of its own.
};

struct AxisValue {
  std::string name;            ///< As in rules, queries and index.json: "0" or "1" for a bool or a flag.
  std::vector<Define> macros;  ///< What choosing it defines. Empty on a constant axis.
};

struct Axis {
  std::string name;
  AxisKind kind = AxisKind::list;
  std::vector<AxisValue> values;
  uint32_t default_value = 0;
  /// When set, the value's name is baked into this specialization constant and no macro is defined.
  std::optional<uint32_t> constant_id;
  std::optional<Rule> when;  ///< Where it is false, the axis stays at its default.
  uint64_t stride = 1;       ///< The product of the sizes of the axes before it.
  Place place;

  /// The position in `values` of the one that the permutation `index` has.
  uint32_t position_in(uint64_t index) const { return static_cast<uint32_t>(index / stride % values.size()); }
  const AxisValue& value_in(uint64_t index) const { return values[position_in(index)]; }
  /// The position of the value called `text`. A bool or a flag also takes true, false, on, off, yes and no.
  Result<uint32_t> find_value(std::string_view text) const;
};

/// The position of the axis called `name`. The error suggests a name that is close.
Result<uint32_t> find_axis(std::span<const Axis> axes, std::string_view name);

struct Override {
  Rule when;
  OptionChanges changes;
};

struct Shader {
  /// A relative path with no "." or ".." in it, and not "index.json": safe as a folder below the output.
  std::string name;
  Path source;  ///< Relative to `Project::root`, unless it was typed as absolute.
  Stage stage = Stage::vert;
  bool has_stage_from_pragma = false;
  Language language = Language::glsl;
  Options options;  ///< Where no override applies. The chosen profiles are already in them.
  std::vector<Axis> axes;
  /// What a permutation must satisfy: each axis's `when`, `exclude` (negated) and each profile's `only`.
  std::vector<Rule> requirements;
  std::vector<Override> overrides;
  OptionChanges profile;  ///< Applied again after the overrides.
  /// The indices that the manifest or a usage record lists, ascending. Without a list, every combination
  /// counts.
  std::optional<std::vector<uint64_t>> listed;
  std::map<uint64_t, std::vector<std::string>>
      labels;  ///< By index: what an engine calls these permutations.
  Place place;

  std::string backend;                      ///< Empty in a project without backends.
  OptionChanges backend_options;            ///< Applied after the overrides, and before the profile.
  std::vector<std::string> backend_macros;  ///< The names that any backend of the project defines.
  bool is_narrowed_by_backend = false;      ///< The backend has an `only` rule.

  bool has_later_vertex_stage = false;  ///< In a group, tessellation or a geometry shader follows it.
  bool is_linked = false;               ///< It is in a group with `link: true`.
  /// Shaders whose binaries must change together have the same number. Zero for one that no linking concerns.
  uint32_t link_set = 0;

  /// Unique in the project, and the shader's folder below the output: its name, or "backend/name".
  std::string id() const { return backend.empty() ? name : backend + '/' + name; }

  std::span<const std::string> labels_of(uint64_t index) const;
  /// Whether the permutation is listed, if there is a list, and satisfies the requirements.
  bool allows(uint64_t index) const;
  /// The number of combinations of axis values, excluded ones too.
  uint64_t combinations() const { return axes.empty() ? 1 : axes.back().stride * axes.back().values.size(); }
};

/// Stages that make one pipeline. Permutations go together where their axes of one name agree.
struct Group {
  std::string name;
  std::vector<size_t> stages;  ///< Positions in `Project::shaders`, in the order of the pipeline.
  Place place;
  bool is_linked = false;
};

struct Backend {
  std::string name;
  std::string format;
};

/// A file that was read to load a project.
struct InputFile {
  Path path;  ///< One that can be opened.
  Hash content;

  bool operator==(const InputFile&) const = default;
};

struct Project {
  Path manifest;        ///< The path that it was loaded from.
  Path root;            ///< The manifest's folder: "." when the path names none.
  std::string profile;  ///< As in `LoadSettings`.
  /// In the order written; the matches of a glob in the order of their names. With backends, a shader is here
  /// once for each that does not skip it, and so is a group.
  std::vector<Shader> shaders;
  std::vector<Group> groups;
  /// The folders that source globs looked in, relative to `root`. A new file there may be a new shader.
  std::vector<Path> globbed_folders;
  std::vector<Backend> backends;

  std::vector<Path> included;            ///< The manifests that this one includes, relative to `root`.
  std::vector<InputFile> inputs;         ///< Those manifests, and the usage records.
  std::vector<InputFile> stage_sources;  ///< The sources that were searched for `#pragma shader_stage`.
  std::vector<std::string> skipped;      ///< The names of the shaders that a profile leaves out.
  std::vector<Shader> before_skipping;   ///< All the shaders, if a profile leaves out any. Otherwise empty.
  bool has_globbed_includes = false;     ///< If so, any new file in `globbed_folders` may change any shader.
  /// Whether a profile, `-D` or a usage record may hide the permutations that read an axis.
  bool is_narrowed = false;

  /// A hash of all that the project takes from `inputs` and `stage_sources`. Empty if it takes nothing.
  std::optional<Hash> fingerprint() const;

  /// The errors suggest a name that is close. An empty name stands for the default backend, which is the
  /// first that makes SPIR-V, or else the first.
  Result<const Backend*> find_backend(std::string_view name) const;
  Result<const Shader*> find_shader(std::string_view name, std::string_view backend = {}) const;
  /// The shaders, with those that a profile leaves out.
  const std::vector<Shader>& declared_shaders() const { return skipped.empty() ? shaders : before_skipping; }
  /// Each of those once, whatever its backends.
  std::vector<const Shader*> distinct_shaders() const;

  /// A path of the manifest as one that can be opened.
  Path resolve(const Path& path) const;
  /// The same for a message: it leads there from wherever `manifest` does.
  Path display(const Path& path) const;
  /// The manifest that `place` is in, for a message.
  Path file_of(Place place) const { return place.file == 0 ? manifest : display(included[place.file - 1]); }
  /// Makes an absolute path inside the project relative, so that it enters no key and no debug information.
  Path shorten(const Path& path) const;
};

}  // namespace baker::config
