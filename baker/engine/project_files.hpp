// The files that a bake reads, and what it must remember to tell later whether they changed.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "compiler/source/preprocessor.hpp"
#include "support/file_stamp.hpp"

namespace baker::engine {

struct KnownFile {
  std::string path;  ///< As the manifest or an include names it: see `Project::resolve`.
  /// Of the content, and of which file it is, since `#pragma once` tells copies from links. Empty when
  /// nothing could be read.
  std::optional<Hash> fingerprint;
  std::optional<FileStamp> stamp;  ///< Empty when the file was too new for its stamp to be trusted.
};

class ProjectFiles : public FileProvider {
 public:
  explicit ProjectFiles(std::string root) : root_(std::move(root)) {}

  Result<std::optional<FileContent>> read(const std::string& path) override;
  std::optional<std::string> in_other_case(const std::string& path) override;

  /// What `read` saw there.
  KnownFile known(const std::string& path) const;

  /// Whether the file is as it was. It is read only if its stamp cannot tell, and `file` is then renewed.
  /// Each path is looked at once. Unlike the calls above, this one is for a single thread.
  bool is_unchanged(KnownFile& file);

 private:
  std::string resolve(const std::string& path) const;

  std::string root_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, KnownFile> known_;
  std::unordered_map<std::string, std::optional<FileStamp>> stamps_;
};

}  // namespace baker::engine
