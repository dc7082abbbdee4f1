#include "baker/output/cleanup.hpp"

#include <ranges>

#include "baker/output/artifact_writer.hpp"
#include "baker/output/output_names.hpp"
#include "support/text.hpp"

namespace baker::output {

Cleanup::Cleanup(const Path& folder, WriteGuard& guard, const Index& index, const BakeRecord& record)
    : folder_(folder), guard_(guard) {
  for (const auto& [name, shader] : index) {
    for (const auto& [number, artifacts] : shader.permutations) {
      for (const IndexFile& each : artifacts) owned_.push_back({name, each.path, each.content});
    }
  }
  for (const ShaderRecord& shader : record.shaders) {
    for (const PermutationRecord& permutation : shader.permutations) {
      for (const OutputFile& each : permutation.files)
        owned_.push_back({shader.name, each.path, each.state.content});
    }
  }
}

void Cleanup::remove_in_the_way(std::span<const engine::Selection> shaders) {
  std::unordered_set<Path> folders;
  for (Path folder : output_folders(shaders)) {
    for (; folder != "."; folder = folder.parent()) folders.insert(folder);
  }
  std::unordered_set<Path> files;
  for (const auto& [shader, permutations] : shaders) {
    if (!has_output_pattern(*shader)) continue;
    for (const config::Permutation& each : permutations) files.insert(code_path(*shader, each));
  }
  for (const OwnedFile& each : owned_) {
    bool is_in_the_way = folders.contains(each.path);
    for (Path part = each.path; !files.empty() && (part = part.parent()) != ".";)
      is_in_the_way |= files.contains(part);
    if (is_in_the_way) remove_if_intact(each);
  }
}

void Cleanup::remove_failed(const engine::Selection& selection, const ShaderRecord& record) {
  for (size_t at = 0; at < record.permutations.size(); ++at) {
    const PermutationRecord& each = record.permutations[at];
    if (each.origin != engine::Origin::failed || !each.files.empty()) continue;
    remove(code_path(*selection.shader, selection.permutations[at]));
  }
}

/// On a disk that ignores letter case, a path that has changed only in case still leads to the same file. If
/// so, this gives the file and its folders their new names, and returns true.
bool Cleanup::follow_change_of_case(const Path& old_path,
                                    const std::multimap<std::string, Path>& by_folded_path) const {
  const auto [first, last] = by_folded_path.equal_range(without_case(old_path.string()));
  for (const auto& [folded, path] : std::ranges::subrange(first, last)) {
    const std::optional<FileId> file = id_of(folder_ / old_path);
    if (!file || id_of(folder_ / path) != file) continue;
    for (Path from = old_path, to = path; from != to; from = from.parent(), to = to.parent())
      std::ignore = rename_file(folder_ / from, folder_ / from.parent() / to.filename());
    return true;
  }
  return false;
}

void Cleanup::remove_stale(const Index& index, const Coverage& coverage) {
  const std::unordered_set<Path> current = paths_in(index);
  std::erase_if(owned_, [&](const OwnedFile& each) {
    return current.contains(each.path) || (!index.contains(each.shader) && !coverage.includes(each.shader));
  });
  if (owned_.empty()) return;
  std::multimap<std::string, Path> by_folded_path;
  for (const Path& path : current) by_folded_path.emplace(without_case(path.string()), path);
  for (const OwnedFile& each : owned_) {
    if (!follow_change_of_case(each.path, by_folded_path)) remove_if_intact(each);
  }
}

void Cleanup::remove_if_intact(const OwnedFile& file) {
  engine::FileState as_written = with_content(file.content);
  if (engine::is_unchanged(folder_ / file.path, engine::FileUse::content, as_written)) remove(file.path);
}

/// Also removes the folders that this leaves empty, short of the output folder itself.
void Cleanup::remove(const Path& relative) {
  const Path path = folder_ / relative;
  if (!stamp_of(path) || !guard_.check(path, nullptr, Link::replace)) return;
  if (const Result<void> removed = remove_file(path); !removed)
    return errors_.push_back({.message = fmt::format("cannot remove {}: {}", path, removed.error().message)});
  ++removed_;
  for (Path parent = relative.parent(); parent != "." && remove_empty_folder(folder_ / parent);)
    parent = parent.parent();
}

}  // namespace baker::output
