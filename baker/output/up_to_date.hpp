// Compares the record of the last bake with the disk, to find what need not be baked.
#pragma once

#include <atomic>

#include "baker/output/bake_record.hpp"
#include "support/listed_stamps.hpp"

namespace baker::output {

/// Files that had to be read get new stamps in the record, so that the next bake need not read them.
class UpToDateCheck {
 public:
  /// `request` is this bake's, and `root` is the manifest's folder.
  UpToDateCheck(const Hash& request, Path root, Path folder)
      : request_(request), folder_(std::move(folder)), inputs_(std::move(root)) {}

  void set_request(const Hash& request) { request_ = request; }

  /// A record that another baker wrote keeps its list of files, but vouches for none of them.
  void distrust_if_program_changed(BakeRecord& record);

  /// Whether their dependencies are unchanged, and all their outputs are in place.
  bool are_current(std::span<ShaderRecord> shaders);
  bool is_current(ShaderRecord& shader) { return are_current({&shader, 1}); }
  /// Whether any source of the shader is known to differ from the record.
  bool have_sources_changed(const ShaderRecord& shader);
  bool is_intact(const Path& output, engine::FileState& state);
  bool are_intact(std::span<engine::FileDependency> outputs);

  bool has_renewed_stamps() const { return has_renewed_stamps_; }

 private:
  void list_folders_of(const ShaderRecord& shader);
  bool has_its_files(PermutationRecord& permutation);

  Hash request_;
  const Path folder_;
  engine::DependencyChecker inputs_;
  /// Each folder is listed once, since many shaders may share it. So check all shaders before writing any.
  std::map<std::string, ListedStamps, std::less<>> listings_;
  std::atomic<bool> has_renewed_stamps_ = false;
};

}  // namespace baker::output
