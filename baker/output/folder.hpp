// Brings an output folder up to date with a project, and does no more than that takes.
#pragma once

#include "baker/output/bundles.hpp"
#include "baker/output/up_to_date.hpp"
#include "support/folder_lock.hpp"

namespace baker::output {

struct FolderReport {
  engine::Counts counts;
  uint64_t written = 0;
  uint64_t removed = 0;
  std::vector<engine::Problem> problems;  ///< The manifest's warnings too.
  bool cancelled = false;
  bool has_worked = false;            ///< It wrote a file of any kind, or made the bundles anew.
  std::vector<Hash> skipped_entries;  ///< The cache keys of the shaders that the engine never saw.
};

struct FolderRequest {
  Path folder;
  Path manifest;
  Hash hash;  ///< From `request_hash`.
  bool writes_reflections = false;
  BundleRequest bundles;
  std::function<void()> before_waiting;  ///< For another bake into the folder.
  engine::Trace* trace = nullptr;
  FrontEndFlag front_end;
};

/// Serves one bake. Other bakes into the same folder wait until it is destroyed.
class Folder {
 public:
  /// Without a cache there is no record of the last bake, so every shader is baked. The guard learns of the
  /// bake's inputs.
  Folder(FolderRequest request, cache::Cache* cache, WriteGuard& guard);

  /// Waits for other bakes, and loads the record. It fails if there is no folder yet. The calls below do it
  /// too.
  Result<void> lock();

  /// The report of a bake of all shaders, if it is sure that there is nothing to do. This needs not even
  /// the manifest to be parsed, which for a generated one takes longer than all the rest.
  std::optional<FolderReport> report_if_current();

  /// Makes the folder. Outputs of shaders that the manifest no longer has are removed only when `shaders` are
  /// all those of the project, or of a backend.
  Result<FolderReport> bake(engine::Engine& engine, const config::Project& project,
                            std::vector<Diagnostic> manifest_warnings,
                            const std::vector<engine::Selection>& shaders, engine::Control control);

 private:
  Result<void> update(engine::Engine& engine, const config::Project& project,
                      const std::vector<engine::Selection>& shaders,
                      const std::vector<engine::Selection>& outdated, engine::Control control);
  void bake_shaders(engine::Engine& engine, const config::Project& project,
                    const std::vector<engine::Selection>& outdated, engine::Control control,
                    const Index& before);
  Index index_of(const config::Project& project, const std::vector<engine::Selection>& shaders);
  void update_group_problems(engine::Engine& engine, const config::Project& project,
                             const std::vector<engine::Selection>& shaders);
  bool are_bundles_current();
  void update_bundles(engine::Engine& engine, const config::Project& project,
                      const std::vector<engine::Selection>& shaders);
  Hash shaders_hash(const std::vector<engine::Selection>& shaders) const;
  Hash bundles_hash() const;
  void add_to_report(const ShaderRecord& shader, bool skipped);
  FolderReport finish();

  FolderRequest request_;
  const Path index_path_;
  cache::Cache* const cache_;
  WriteGuard& guard_;
  std::unique_ptr<FolderLock> lock_;
  BakeRecord record_;
  UpToDateCheck check_;
  bool has_record_changed_ = false;
  bool has_outdated_code_ = false;  ///< Whether this bake has replaced or removed a binary of the last.
  FolderReport report_;
};

}  // namespace baker::output
