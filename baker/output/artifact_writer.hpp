// Writes the artifacts of a bake to the output folder as they come, except where a file has the right bytes.
#pragma once

#include <atomic>

#include "baker/output/bake_record.hpp"
#include "baker/output/write_guard.hpp"

namespace baker::output {

/// The state of an output with this content, before its stamp is known.
inline engine::FileState with_content(const Hash& content) {
  return {engine::FileState::Presence::present, content};
}

/// Makes the folders on the way. `content` is the hash of the bytes.
Result<engine::FileState> write_output(const Path& path, std::string_view bytes, const Hash& content,
                                       Link link);
/// The same, but it touches no file that has these bytes already.
Result<engine::FileState> write_if_different(const Path& path, std::string_view bytes, Link link);

class ArtifactWriter : public engine::Observer {
 public:
  /// `record` says what the last bake left in the folder. The arguments must outlive the writer.
  ArtifactWriter(const Path& folder, const config::Project& project,
                 const std::vector<engine::Selection>& selections, BakeRecord& record, WriteGuard& guard,
                 bool writes_reflections);

  void planned(size_t selection, const engine::Dependencies& dependencies) override;
  bool wants(engine::Position position, const ArtifactRef& artifact) override;
  void finished(engine::Position position, const engine::Outcome& outcome,
                std::span<const Artifact> wanted) override;

  bool writes(std::string_view format) const { return writes_reflections_ || format != reflection_format; }
  /// The files of a permutation that succeeded. One that could not be written is missing from them.
  std::vector<OutputFile> take_files(engine::Position position);

  uint64_t binaries_written() const { return binaries_written_; }
  bool has_written() const { return has_written_; }
  /// Only the first write error is kept, since a full disk would give thousands.
  const std::optional<Diagnostic>& first_error() const { return first_error_; }

 private:
  /// Relative to the output folder.
  Path path_of(engine::Position position, std::string_view format) const;
  void note_error(const Error& error, DiagnosticKind kind);

  const Path& folder_;
  const config::Project& project_;
  const std::vector<engine::Selection>& selections_;
  WriteGuard& guard_;
  const bool writes_reflections_;
  std::vector<const ShaderRecord*> before_;
  std::vector<std::vector<std::vector<OutputFile>>> files_;  ///< By selection and permutation.
  /// Such a folder has no file to keep or to protect, and looking for a missing one is slow on Windows.
  std::vector<bool> has_new_folder_;
  std::atomic<uint64_t> binaries_written_ = 0;
  std::atomic<bool> has_written_ = false;
  std::mutex mutex_;
  std::optional<Diagnostic> first_error_;
};

}  // namespace baker::output
