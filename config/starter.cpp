// Directives are read line by line, without preprocessing: with the macros unknown, every branch counts.
#include "config/starter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "config/sources.hpp"
#include "config/words.hpp"
#include "config/yaml_tree.hpp"
#include "support/files.hpp"

namespace baker::config {
namespace {

/// For each macro, the values that its tests tell apart: none when only its presence is tested.
using Tested = std::map<std::string, std::set<uint32_t>>;

struct Directives {
  std::vector<std::string> includes;
  std::set<std::string> defined;
  Tested tested;
};

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!line.empty()) {
    const size_t size = std::min(line.find_first_of(" \t\r#()!&|=<>+-*\""), line.size());
    if (size != 0) words.push_back(line.substr(0, size));
    line.remove_prefix(std::max<size_t>(size, 1));
  }
  return words;
}

void read_directive(std::string_view line, Directives& found) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.size() < 2) return;
  if (const size_t open = line.find_first_of("\"<"); words[0] == "include" && open != line.npos) {
    found.includes.emplace_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  if (words[0] == "define") found.defined.emplace(words[1]);
  const bool is_expression = words[0] == "if" || words[0] == "elif";
  if (!is_expression && words[0] != "ifdef" && words[0] != "ifndef") return;
  for (size_t at = 1; at < words.size(); ++at) {
    const std::string_view name = words[at];
    const bool is_built_in =
        name == "defined" || name == "VULKAN" || name.starts_with("GL_") || name.starts_with("__");
    if (!is_identifier(name) || is_built_in) continue;
    std::set<uint32_t>& values = found.tested[std::string(name)];
    if (!is_expression || words[at - 1] == "defined") continue;
    uint32_t compared_with = 0;
    if (at + 1 < words.size())
      std::from_chars(words[at + 1].data(), words[at + 1].data() + words[at + 1].size(), compared_with);
    values.insert({0, 1, compared_with});
  }
}

Directives read_directives(const std::string& path) {
  Directives found;
  const std::string text = read_file(path).value_or("");
  for (std::string_view line : split(text, '\n')) {
    line = without_bom(line);
    const size_t first = line.find_first_not_of(" \t");
    if (first == line.npos || line[first] != '#') continue;
    read_directive(line.substr(0, std::min(line.find("//"), line.find("/*"))), found);
  }
  return found;
}

/// The files of the folder, by their paths below it.
class FolderScan {
 public:
  explicit FolderScan(const std::string& folder)
      : folder_{.root = folder}, files_(expand_glob(folder_, "**").files) {}

  const std::vector<std::string>& files() const { return files_; }
  const std::set<std::string>& include_dirs() const { return include_dirs_; }

  /// The macros that the shader or its includes test and never define.
  Tested open_macros(const std::string& shader) {
    Directives all;
    std::set<std::string> seen{shader};
    for (std::vector pending{shader}; !pending.empty();) {
      const std::string file = std::move(pending.back());
      pending.pop_back();
      Directives found = read_directives(folder_.resolve(file));
      all.defined.merge(found.defined);
      for (auto& [name, values] : found.tested) all.tested[name].merge(values);
      for (const std::string& name : found.includes) {
        const std::optional<std::string> included = locate(name, file);
        if (included && seen.insert(*included).second) pending.push_back(*included);
      }
    }
    std::erase_if(all.tested, [&](const auto& macro) { return all.defined.contains(macro.first); });
    return all.tested;
  }

 private:
  /// Notes the include folder that it takes to find a file that is not beside its includer.
  std::optional<std::string> locate(const std::string& name, const std::string& includer) {
    const std::string beside = (Path(includer).parent() / name).normal();
    if (is_regular_file(folder_.resolve(beside))) return beside;
    const auto found = std::ranges::find_if(
        files_, [&](const std::string& file) { return file == name || file.ends_with('/' + name); });
    if (found == files_.end()) return std::nullopt;
    include_dirs_.insert(found->substr(0, found->size() - name.size()));
    return *found;
  }

  Project folder_;
  std::vector<std::string> files_;
  std::set<std::string> include_dirs_;
};

std::string axis_for(const std::set<uint32_t>& values) {
  if (values.size() > 2) return fmt::format("[{}]", fmt::join(values, ", "));
  return values.empty() ? "flag" : "bool";
}

std::string shader_entry(const std::string& name, const std::string& source, const Tested& macros) {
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

Result<Starter> starter_manifest(const std::string& folder, const std::string& manifest_folder) {
  if (!is_folder(folder)) return fail("there is no folder {}{}", quote(folder), suggest_neighbour(folder));
  const Path base = way_from(manifest_folder, folder);
  const auto from_manifest = [&](const std::string& path) {
    return (base / path).normal().string() + (path.ends_with('/') ? "/" : "");
  };

  FolderScan scan(folder);
  Starter starter;
  std::string entries;
  for (const std::string& file : scan.files()) {
    if (!stage_of_file(file)) continue;
    entries += shader_entry(file, from_manifest(file), scan.open_macros(file));
    ++starter.shaders;
  }
  if (starter.shaders == 0) {
    return fail(
        "there is no shader in {}; a shader's name ends in its stage, as in blit.frag or blit.frag.glsl",
        quote(folder));
  }
  starter.text = "version: 1\ntarget: vulkan1.2\n";
  if (!scan.include_dirs().empty()) starter.text += "include_dirs:\n";
  for (const std::string& each : scan.include_dirs())
    starter.text += fmt::format("  - {}\n", yaml_scalar(from_manifest(each)));
  starter.text +=
      "\n# Remove the '#' before a macro to bake each of its values. A flag is undefined or 1, a bool\n"
      "# is 0 or 1, and a list such as [1, 2, 4] gives other values.\nshaders:\n" +
      entries;
  return starter;
}

}  // namespace baker::config
