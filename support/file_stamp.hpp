// Tells whether a file may have changed, without reading it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace baker {

struct FileStamp {
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified = 0;  ///< In nanoseconds, like `wall_clock`.
  int64_t changed = 0;   ///< The ctime, which no tool can set back.

  /// Whether any write after `moment` is sure to give another stamp. File systems keep coarse times, so
  /// a file can be saved twice under one stamp.
  bool settled_by(int64_t moment) const;

  bool operator==(const FileStamp&) const = default;
};

/// Empty when there is nothing at `path`, or a folder. Links are followed.
std::optional<FileStamp> stamp_of(const std::string& path);

/// Changes when a name comes or goes in the folder. Empty when there is none.
std::optional<FileStamp> stamp_of_folder(const std::string& path);

int64_t wall_clock();

}  // namespace baker
