#include "config/starter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "config/directives.hpp"
#include "config/glob.hpp"
#include "config/sources.hpp"
#include "config/yaml_tree.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

namespace baker::config {
namespace {

/// The files of the folder, by their paths below it.
class FolderScan {
 public:
  FolderScan(const std::string& folder, std::span<const std::string> given_dirs)
      : folder_{.root = folder}, files_(expand_glob(folder_, "**").files) {
    for (const std::string& each : given_dirs) given_dirs_.push_back(way_from(folder, each));
  }

  const std::set<std::string>& include_dirs() const { return include_dirs_; }
  const std::set<std::string>& missing_includes() const { return missing_includes_; }

  /// The files that have a stage, less the fragments that are only meant to be included.
  std::vector<std::string> shaders() {
    std::vector<std::string> found;
    std::set<std::string> included;
    for (const std::string& file : files_) {
      if (!stage_of_file(file) && !(may_declare_stage(file) && !directives_of(file).stage_name.empty()))
        continue;
      found.push_back(file);
      std::ranges::copy(with_includes(file) | std::views::drop(1), std::inserter(included, included.end()));
    }
    std::erase_if(found, [&](const std::string& file) { return is_fragment(file, included.contains(file)); });
    return found;
  }

  /// The macros that the shader or its includes test and never define.
  TestedMacros open_macros(const std::string& shader) {
    TestedMacros tested;
    std::set<std::string> defined;
    for (const std::string& file : with_includes(shader)) {
      const Directives& found = directives_of(file);
      defined.insert(found.defined.begin(), found.defined.end());
      for (const auto& [name, values] : found.tested) tested[name].insert(values.begin(), values.end());
    }
    std::erase_if(tested, [&](const auto& macro) { return defined.contains(macro.first); });
    return tested;
  }

 private:
  const Directives& directives_of(const std::string& file) {
    const auto [known, is_new] = directives_.try_emplace(file);
    if (is_new) known->second = read_directives(read_file(folder_.resolve(file)).value_or(""));
    return known->second;
  }

  /// The file, and then each one that it includes, directly or not.
  std::vector<std::string> with_includes(const std::string& file) {
    std::vector<std::string> files{file};
    std::set<std::string> seen{file};
    for (size_t at = 0; at < files.size(); ++at) {
      for (const std::string& name : directives_of(files[at]).includes) {
        const std::optional<std::string> included = locate(name, files[at]);
        if (included && seen.insert(*included).second) files.push_back(*included);
      }
    }
    return files;
  }

  /// A whole shader has a `main`, and in GLSL a `#version`. Another shader may include it all the same.
  bool is_fragment(const std::string& file, bool is_included) {
    const Directives& own = directives_of(file);
    const bool lacks_version = language_of_file(file) == Language::glsl && !own.has_version;
    if (!is_included) return lacks_version && !own.names_main && own.includes.empty();
    return lacks_version || std::ranges::none_of(with_includes(file), [&](const std::string& each) {
             return directives_of(each).names_main;
           });
  }

  /// Notes the include folder that it takes to find a file that is not beside its includer.
  std::optional<std::string> locate(const std::string& name, const std::string& includer) {
    const std::string beside = (Path(includer).parent() / name).normal();
    if (is_regular_file(folder_.resolve(beside))) return beside;
    for (const Path& each : given_dirs_) {
      if (is_regular_file(folder_.resolve(each / name))) return (each / name).normal().string();
    }
    const auto found = std::ranges::find_if(
        files_, [&](const std::string& file) { return file == name || file.ends_with('/' + name); });
    if (found == files_.end()) {
      missing_includes_.insert(name);
      return std::nullopt;
    }
    include_dirs_.insert(found->substr(0, found->size() - name.size()));
    return *found;
  }

  Project folder_;
  std::vector<std::string> files_;
  std::map<std::string, Directives> directives_;
  std::vector<Path> given_dirs_;
  std::set<std::string> include_dirs_;
  std::set<std::string> missing_includes_;
};

std::string axis_for(const std::set<uint32_t>& values) {
  if (values.size() > 2) return fmt::format("[{}]", fmt::join(values, ", "));
  return values.empty() ? "flag" : "bool";
}

std::string shader_entry(const std::string& name, const std::string& source, const TestedMacros& macros) {
  if (macros.empty()) return fmt::format("  {}: {}\n", yaml_scalar(name), yaml_scalar(source));
  std::string text =
      fmt::format("  {}:\n    source: {}\n    permutations:\n", yaml_scalar(name), yaml_scalar(source));
  for (const auto& [macro, values] : macros) text += fmt::format("      # {}: {}\n", macro, axis_for(values));
  return text;
}

}  // namespace

Path way_from(const Path& manifest_folder, const Path& folder) {
  const Path real_folder = canonical_path(folder);
  const Path way = real_folder.relative_to(canonical_path(manifest_folder));
  return way.empty() ? real_folder : way;  // There is no way to another drive.
}

Result<Starter> starter_manifest(const std::string& folder, const std::string& manifest_folder,
                                 const StarterHints& hints) {
  if (!is_folder(folder)) return fail("there is no folder {}{}", quote(folder), suggest_neighbour(folder));
  const Path base = way_from(manifest_folder, folder);
  const auto from_manifest = [&](const std::string& path) {
    return (base / path).normal().string() + (path.ends_with('/') ? "/" : "");
  };

  FolderScan scan(folder, hints.include_dirs);
  Starter starter;
  std::string entries;
  for (const std::string& file : scan.shaders()) {
    TestedMacros macros = scan.open_macros(file);
    for (const std::string& each : hints.defines) macros.erase(parse_define(each).name);
    entries += shader_entry(file, from_manifest(file), macros);
    ++starter.shaders;
  }
  if (starter.shaders == 0) {
    return fail(
        "there is no shader in {}; a shader's name ends in its stage, as in blit.frag or blit.frag.glsl",
        quote(folder));
  }
  starter.text = "version: 1\ntarget: vulkan1.2\n";
  starter.missing_includes.assign(scan.missing_includes().begin(), scan.missing_includes().end());
  std::map<std::string, std::string> defines;
  for (const std::string& each : hints.defines) defines[parse_define(each).name] = parse_define(each).value;
  if (!defines.empty()) starter.text += "defines:\n";
  for (const auto& [name, value] : defines)
    starter.text += fmt::format("  {}: {}\n", yaml_scalar(name), yaml_scalar(value));
  if (!scan.include_dirs().empty() || !hints.include_dirs.empty()) starter.text += "include_dirs:\n";
  for (const std::string& each : hints.include_dirs)
    starter.text += fmt::format("  - {}\n", yaml_scalar(way_from(manifest_folder, each)));
  for (const std::string& each : scan.include_dirs())
    starter.text += fmt::format("  - {}\n", yaml_scalar(from_manifest(each)));
  starter.text +=
      "\n# Remove the '#' before a macro to bake each of its values. A flag is undefined or 1, a bool\n"
      "# is 0 or 1, and a list such as [1, 2, 4] gives other values.\nshaders:\n" +
      entries;
  return starter;
}

}  // namespace baker::config
