#include "baker/output/output_names.hpp"

#include "baker/engine/requests.hpp"
#include "baker/engine/steps.hpp"
#include "compiler/translate/formats.hpp"
#include "config/sources.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"
#include "support/text.hpp"

namespace baker::output {
namespace {

using config::Permutation;
using config::Shader;

bool is_named_like_source(const Path& path) {
  const Language language = language_of_file(path.string());
  return !is_spirv(language) &&
         (language != Language::glsl || path.extension() == ".glsl" || config::stage_of_file(path.string()));
}

/// Finds two files with one path. Outputs are copied between systems, so letter case does not tell them
/// apart.
class PathOwners {
 public:
  explicit PathOwners(const Destination& destination) : destination_(destination) {}

  Result<void> add(const Shader& shader, const Permutation& permutation) {
    const CompileOptions options = engine::compile_options(shader, *permutation.options);
    std::vector<std::string> formats{std::string(engine::code_format(options))};
    if (destination_.has_reflections) formats.emplace_back(reflection_format);
    if (options.front.pdb) formats.emplace_back(pdb_format);
    for (const std::string& format : formats) {
      const Owner owner{&shader, permutation.index, permutation.options->output.has_value(),
                        output_path(shader, permutation, format)};
      if (const std::string_view objection = config::objection_to_output_path(owner.path.string());
          !objection.empty())
        return fail("{} cannot be written to {}; {}", owner.describe(), quote(owner.path.string()),
                    objection);
      const auto [first, is_new] = owners_.try_emplace(key_of(destination_.folder / owner.path), owner);
      if (!is_new && (owner.has_pattern || first->second.has_pattern)) return collision(first->second, owner);
    }
    return {};
  }

  /// Call this after all permutations have been added.
  Result<void> check_folders_and_other_files() {
    for (const auto& [key, owner] : owners_) {
      const auto below = owners_.lower_bound(key + '/');
      if (below != owners_.end() && below->first.starts_with(key + '/'))
        return fail("{} would be written to {}, which is the folder of {}", owner.describe(), owner.path,
                    below->second.describe());
    }
    for (const Path& path : destination_.other_files) {
      if (const auto found = owners_.find(key_of(path)); found != owners_.end())
        return fail("{} would overwrite {}", found->second.describe(), path);
    }
    return {};
  }

  /// A bake knows the includes only of the shaders that it bakes, so it could not tell that such a file is a
  /// source.
  Result<void> check_apart_from_sources(const config::Project& project) {
    std::set<Path> folders;
    for (const Shader& shader : project.declared_shaders()) {
      folders.insert(real_folder(project.resolve(shader.source).parent()));
      for (const Path& each : shader.options.include_dirs) folders.insert(real_folder(project.resolve(each)));
    }
    for (const auto& [key, owner] : owners_) {
      const Path path = destination_.folder / owner.path;
      if (owner.has_pattern && is_named_like_source(path) && folders.contains(real_folder(path.parent())))
        return fail(
            "{} would be written to {}, among the sources, where it could replace one; choose another folder",
            owner.describe(), path);
    }
    return {};
  }

 private:
  struct Owner {
    const Shader* shader = nullptr;
    uint64_t index = 0;
    bool has_pattern = false;
    Path path;

    std::string describe() const {
      const std::string values = config::describe(*shader, index);
      return values.empty() ? shader->id() : fmt::format("{} ({})", shader->id(), values);
    }
  };

  static std::unexpected<Error> collision(const Owner& first, const Owner& second) {
    const char* missing = first.shader == second.shader               ? "{index} or the axes that differ"
                          : first.shader->name == second.shader->name ? "{backend}"
                                                                      : "{name}";
    return fail("{} and {} would both be written to {}{}; add {} to the 'output'", first.describe(),
                second.describe(), second.path, first.path == second.path ? "" : " on some disks", missing);
  }

  /// A symbolic link can make two folders one.
  const Path& real_folder(const Path& folder) {
    const auto [known, is_new] = real_folders_.try_emplace(folder);
    if (is_new) known->second = destination_.folder.empty() ? folder : canonical_path(folder);
    return known->second;
  }

  /// `without_case` would not do, since it takes all letters beyond ASCII to be alike.
  std::string key_of(const Path& path) {
    std::string key = real_folder(path.parent()) / path.filename();
    std::ranges::transform(key, key.begin(), to_lower);
    return key;
  }

  const Destination& destination_;
  std::map<Path, Path> real_folders_;
  std::map<std::string, Owner> owners_;
};

}  // namespace

Path output_path(const Shader& shader, const Permutation& permutation, std::string_view format) {
  const std::optional<config::OutputPattern>& pattern = permutation.options->output;
  const std::string_view extension = extension_of(format);
  if (!pattern) return fmt::format("{}/{}.{}", shader.id(), permutation.index, extension);
  const std::string path = pattern->expand(shader, permutation.index, extension);
  return is_code(format) || pattern->uses("ext") ? path : fmt::format("{}.{}", path, extension);
}

Path code_path(const Shader& shader, const Permutation& permutation) {
  return output_path(shader, permutation,
                     engine::code_format(engine::compile_options(shader, *permutation.options)));
}

bool has_output_pattern(const Shader& shader) {
  return shader.options.output || std::ranges::any_of(shader.overrides, [](const config::Override& each) {
           return each.changes.output.has_value();
         });
}

std::set<Path> output_folders(std::span<const engine::Selection> shaders) {
  std::set<Path> folders;
  for (const auto& [shader, permutations] : shaders) {
    if (!has_output_pattern(*shader)) {
      folders.insert(shader->id());
      continue;
    }
    for (const Permutation& each : permutations) folders.insert(code_path(*shader, each).parent());
  }
  return folders;
}

Result<void> check_output_names(const config::Project& project, const Destination& destination) {
  if (std::ranges::none_of(project.shaders, has_output_pattern)) return {};
  PathOwners owners(destination);
  for (const Shader& shader : project.shaders) {
    // A shader with too many permutations to list is never baked, and its own bake says so.
    for (const Permutation& each : config::enumerate(shader).value_or(std::vector<Permutation>())) {
      if (Result<void> added = owners.add(shader, each); !added) return added;
    }
  }
  if (Result<void> checked = owners.check_folders_and_other_files(); !checked) return checked;
  return destination.folder.empty() ? Result<void>() : owners.check_apart_from_sources(project);
}

}  // namespace baker::output
