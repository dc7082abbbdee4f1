// Removes the files of an output folder that no longer belong there.
#pragma once

#include "baker/output/bake_record.hpp"
#include "baker/output/coverage.hpp"
#include "baker/output/index.hpp"
#include "baker/output/write_guard.hpp"

namespace baker::output {

class Cleanup {
 public:
  /// Notes the files that earlier bakes wrote. Either the index or the record may have been lost.
  Cleanup(const Path& folder, WriteGuard& guard, const Index& index, const BakeRecord& record);

  /// After a change of `output`, an old file may be where a new one needs a folder, or the other way round.
  void remove_in_the_way(std::span<const engine::Selection> shaders);

  /// Whatever lies in the place of a failed permutation would be taken for its binary.
  void remove_failed(const engine::Selection& selection, const ShaderRecord& record);

  /// Removes the noted files that `index` does not name, if they still hold the bytes that baker wrote.
  /// A shader that the index lacks keeps its files unless the coverage includes it.
  void remove_stale(const Index& index, const Coverage& coverage);

  uint64_t removed() const { return removed_; }
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  struct OwnedFile {
    std::string shader;
    Path path;
    Hash content;
  };

  bool follow_change_of_case(const Path& old_path,
                             const std::multimap<std::string, Path>& by_folded_path) const;
  void remove_if_intact(const OwnedFile& file);
  void remove(const Path& relative);

  const Path& folder_;
  WriteGuard& guard_;
  std::vector<OwnedFile> owned_;
  uint64_t removed_ = 0;
  std::vector<Diagnostic> errors_;
};

}  // namespace baker::output
