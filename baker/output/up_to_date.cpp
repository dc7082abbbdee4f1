#include "baker/output/up_to_date.hpp"

#include "support/parallel.hpp"
#include "support/system.hpp"

namespace baker::output {
namespace {

constexpr size_t permutations_in_part = 128;
/// Fewer are checked sooner than a thread starts.
constexpr size_t permutations_for_thread = 600;

/// The path up to and including its last slash.
std::string_view folder_part(const Path& path) {
  return std::string_view(path.string()).substr(0, path.string().rfind('/') + 1);
}

}  // namespace

void UpToDateCheck::distrust_if_program_changed(BakeRecord& record) {
  if (inputs_.is_current(record.program)) return;
  record.complete_for = record.indexed_for = record.bundled_for = std::nullopt;
  for (ShaderRecord& shader : record.shaders) shader.request = {};
}

bool UpToDateCheck::are_current(std::span<ShaderRecord> shaders) {
  std::vector<std::span<PermutationRecord>> parts;
  size_t count = 0;
  for (ShaderRecord& shader : shaders) {
    if (shader.request != request_ || !inputs_.is_current(shader.inputs.dependencies)) return false;
    if (inputs_.renew_stamps(shader.inputs.dependencies)) has_renewed_stamps_ = true;
    list_folders_of(shader);
    const std::span all = shader.permutations;
    for (size_t at = 0; at < all.size(); at += permutations_in_part)
      parts.push_back(all.subspan(at, std::min(permutations_in_part, all.size() - at)));
    count += all.size();
  }
  // Asking the system about each output takes most of the time of a bake that has nothing to do.
  std::atomic<bool> are_all_intact = true;
  const auto threads =
      static_cast<unsigned>(std::min<size_t>(count / permutations_for_thread + 1, core_count()));
  parallel_for(parts.size(), threads, [&](size_t at) {
    for (PermutationRecord& each : parts[at]) {
      if (are_all_intact && !has_its_files(each)) are_all_intact = false;
    }
  });
  return are_all_intact;
}

void UpToDateCheck::list_folders_of(const ShaderRecord& shader) {
  for (const PermutationRecord& permutation : shader.permutations) {
    for (const OutputFile& file : permutation.files) {
      const std::string_view folder = folder_part(file.path);
      if (!listings_.contains(folder)) listings_.try_emplace(std::string(folder), folder_ / folder);
    }
  }
}

bool UpToDateCheck::has_its_files(PermutationRecord& permutation) {
  return permutation.is_complete && std::ranges::all_of(permutation.files, [&](OutputFile& file) {
           const std::string_view folder = folder_part(file.path);
           const ListedStamps& listed = listings_.find(folder)->second;
           return (file.state.stamp &&
                   listed.confirms(file.path.string().substr(folder.size()), *file.state.stamp)) ||
                  is_intact(folder_ / file.path, file.state);
         });
}

bool UpToDateCheck::have_sources_changed(const ShaderRecord& shader) {
  return !inputs_.is_current({.files = shader.inputs.dependencies.files});
}

bool UpToDateCheck::is_intact(const Path& output, engine::FileState& state) {
  const std::optional<FileStamp> stamp = state.stamp;
  const bool is_same = state.exists() && engine::is_unchanged(output, engine::FileUse::content, state);
  if (state.stamp != stamp) has_renewed_stamps_ = true;
  return is_same;
}

bool UpToDateCheck::are_intact(std::span<engine::FileDependency> outputs) {
  return std::ranges::all_of(outputs,
                             [&](engine::FileDependency& each) { return is_intact(each.path, each.state); });
}

}  // namespace baker::output
