#include "config/manifest_files.hpp"

#include <algorithm>

#include "config/glob.hpp"
#include "config/keys.hpp"
#include "config/sources.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"

namespace baker::config {
namespace {

constexpr size_t max_included_files = 1024;
constexpr std::string_view merged_keys[] = {"shaders", "groups", "profiles", "backends", "axis_sets"};

}  // namespace

ManifestFiles::ManifestFiles(Reader& reader, std::string_view text, Project& project)
    : reader_(reader), project_(project) {
  for (const std::string_view key : merged_keys) merged_[key] = {};
  const File* file = load(text, project.manifest);
  if (are_whole_) add_sections(*file, {});
}

/// The file must be the project's manifest, or the last of `Project::included`.
const ManifestFiles::File* ManifestFiles::load(std::string_view text, const Path& path) {
  auto nodes = parse_yaml(text, static_cast<uint32_t>(project_.included.size()));
  if (!nodes) {
    reader_.error(nodes.error().place, nodes.error().message);
    are_whole_ = false;
    return nullptr;
  }
  File& file = files_.emplace_back();
  file.nodes.swap(*nodes);
  const Node& root = file.nodes.front();
  // Another version may have other keys, so nothing more is said about it.
  if (const Node* version = root.find("version"); version && version->text != "1") {
    reader_.error(version->place,
                  fmt::format("this release reads 'version: 1', not {}", quote(version->text)));
    are_whole_ = false;
    return nullptr;
  }
  reader_.check_keys(root, manifest_keys, reader_.option_keys());
  by_real_path_[canonical_path(path)] = &file;
  if (const Node* list = root.find("include")) {
    for (const Node* item : reader_.items(*list)) load_includes(file, *item);
  }
  merge_entries(root);
  file.is_loaded = true;
  return &file;
}

void ManifestFiles::load_includes(File& file, const Node& item) {
  const std::optional<std::string> typed = reader_.pattern(item);
  if (!typed) return;
  const std::string pattern = project_.shorten(reader_.from_root(item, *typed));
  std::vector<Path> paths{pattern};
  if (is_glob(*typed)) {
    project_.has_globbed_includes = true;
    const GlobMatches matches = expand_glob(project_, pattern);
    std::ranges::copy(matches.folders, std::back_inserter(project_.globbed_folders));
    if (matches.files.empty()) reader_.warn(item.place, fmt::format("{} matches no file", quote(pattern)));
    paths.clear();
    for (const std::string& each : matches.files) paths.emplace_back(matches.base + each);
  }
  for (const Path& path : paths) {
    if (const File* included = load_include(path, item, is_glob(*typed))) file.includes.push_back(included);
  }
}

const ManifestFiles::File* ManifestFiles::load_include(const Path& path, const Node& item,
                                                       bool is_match_of_glob) {
  const auto refuse = [&](std::string message) {
    reader_.error(item.place, std::move(message));
    are_whole_ = false;
    return nullptr;
  };
  const Path resolved = project_.resolve(path);
  if (const auto known = by_real_path_.find(canonical_path(resolved)); known != by_real_path_.end()) {
    if (known->second->is_loaded) return known->second;
    // A glob such as "**/baker.yaml" also matches the manifest that it stands in.
    return is_match_of_glob ? nullptr : refuse(fmt::format("{} would include itself", quote(path.string())));
  }
  if (!is_regular_file(resolved))
    return refuse(fmt::format("there is no file {}{}", quote(path.string()), suggest_neighbour(resolved)));
  if (project_.included.size() == max_included_files)
    return refuse(fmt::format("a manifest may include {} files", max_included_files));
  const Result<std::string> text = read_file(resolved, max_manifest_bytes);
  if (!text) return refuse(text.error().message);
  project_.included.push_back(path);
  project_.inputs.push_back({resolved, hash_bytes(*text)});
  return load(*text, resolved);
}

void ManifestFiles::merge_entries(const Node& root) {
  for (auto& [key, merged] : merged_) {
    const Node* map = root.find(key);
    if (map == nullptr) continue;
    merged.place = map->place;
    if (map->kind != Node::Kind::empty) merged.kind = Node::Kind::map;
    for (const Field& field : reader_.fields(*map)) {
      // Each file may have a glob of this name, which gives its matches no prefix.
      const bool may_repeat = key == "shaders" && field.key->text == no_prefix;
      const auto [first, is_new] = entry_places_.try_emplace({key, field.key->text}, field.key->place);
      if (is_new || may_repeat) {
        merged.fields.push_back(field);
      } else {
        reader_.error(field.key->place,
                      fmt::format("{} was already given {}; keep one", quote(field.key->text),
                                  reader_.where(first->second, field.key->place)));
      }
    }
  }
}

/// The options of a file that has shaders hold only for those, and for the files that it includes.
void ManifestFiles::add_sections(const File& file, std::vector<const Node*> levels) {
  if (!files_with_sections_.insert(&file).second) return;
  std::vector<const File*> with_shaders;
  add_levels(file, levels, with_shaders);
  for (const File* each : with_shaders) add_sections(*each, levels);
  sections_.push_back({file.nodes.front().find("shaders"), std::move(levels)});
}

/// The options of a file without shaders become the defaults of the file that includes it.
void ManifestFiles::add_levels(const File& file, std::vector<const Node*>& levels,
                               std::vector<const File*>& with_shaders) {
  if (std::ranges::count(levels, &file.nodes.front()) != 0) return;
  for (const File* included : file.includes) {
    if (included->nodes.front().find("shaders") != nullptr) {
      with_shaders.push_back(included);
    } else {
      add_levels(*included, levels, with_shaders);
    }
  }
  levels.push_back(&file.nodes.front());
}

}  // namespace baker::config
