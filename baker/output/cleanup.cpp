#include "baker/output/cleanup.hpp"

#include "baker/engine/requests.hpp"
#include "baker/engine/steps.hpp"
#include "baker/output/artifact_writer.hpp"
#include "support/text.hpp"

namespace baker::output {

Cleanup::Cleanup(const Path& folder, WriteGuard& guard, const Index& index, const BakeRecord& record)
    : folder_(folder), guard_(guard) {
  for (const auto& [name, shader] : index) {
    for (const auto& [number, artifacts] : shader.permutations) {
      for (const ArtifactRef& each : artifacts) owned_.push_back({name, number, each});
    }
  }
  for (const ShaderRecord& shader : record.shaders) {
    for (const PermutationRecord& permutation : shader.permutations) {
      for (const OutputFile& each : permutation.files)
        owned_.push_back({shader.name, permutation.index, {each.format, each.state.content}});
    }
  }
}

void Cleanup::remove_failed(const engine::Selection& selection, const ShaderRecord& record) {
  for (size_t at = 0; at < record.permutations.size(); ++at) {
    const PermutationRecord& each = record.permutations[at];
    if (each.origin != engine::Origin::failed || !each.files.empty()) continue;
    const CompileOptions options =
        engine::compile_options(*selection.shader, *selection.permutations[at].options);
    remove(output_path(record.name, each.index, engine::code_format(options)));
  }
}

/// On a disk that ignores letter case, a shader whose name has changed only in case still has its old folder.
/// This gives that folder the new name. It returns the new name, or else the old one.
std::string Cleanup::follow_change_of_case(const std::string& name, const Index& index) const {
  const std::optional<FileStamp> old_folder =
      index.contains(name) ? std::nullopt : stamp_of_folder(folder_ / name);
  if (!old_folder) return name;
  for (const auto& [other, shader] : index) {
    if (without_case(name) != without_case(other) || stamp_of_folder(folder_ / other) != old_folder) continue;
    for (Path from = name, to = other; from != to; from = from.parent(), to = to.parent())
      std::ignore = rename_file(folder_ / from, folder_ / from.parent() / to.filename());
    return other;
  }
  return name;
}

void Cleanup::remove_stale(const Index& index, const Coverage& coverage) {
  std::map<std::string, std::string> names_now;
  for (const auto& [old_name, number, artifact] : owned_) {
    if (!names_now.contains(old_name)) names_now[old_name] = follow_change_of_case(old_name, index);
    const std::string& name = names_now[old_name];
    const auto shader = index.find(name);
    if (shader == index.end() && !coverage.includes(name)) continue;
    const Path relative = output_path(name, number, artifact.format);
    if (shader != index.end() && shader->second.permutations.contains(number) &&
        std::ranges::any_of(shader->second.permutations.at(number), [&](const ArtifactRef& each) {
          return each.format == artifact.format || output_path(name, number, each.format) == relative;
        }))
      continue;
    engine::FileState as_written = with_content(artifact.content);
    if (engine::is_unchanged(folder_ / relative, engine::FileUse::content, as_written)) remove(relative);
  }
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
