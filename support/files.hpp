#pragma once

#include <string>
#include <string_view>

#include "support/result.hpp"

namespace baker {

inline constexpr size_t max_file_bytes = size_t{2} << 30;

/// A file past `limit` is refused unread, and a pipe or a device as soon as it gets there.
Result<std::string> read_file(const std::string& path, size_t limit = max_file_bytes);
Result<std::string> read_standard_input(size_t limit);

/// Windows editors may start a file with a byte-order mark.
inline std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// What to do about a symbolic link to a file. One that the user names is followed, and stays.
enum class Link : bool { follow, replace };

/// Writes beside `path` and renames, so that a reader sees the old content or the new, never a part.
Result<void> replace_file(const std::string& path, std::string_view content, Link link = Link::follow);

/// The same for an output that a flag names, where "-" is standard output.
Result<void> write_file_or_print(const std::string& path, std::string_view content);

/// Removes what `replace_file` left in a process that was killed. No other may be writing there.
void remove_unfinished_files(const std::string& folder);

/// A new folder that only this user can enter. It goes away with the object.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> make();
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

}  // namespace baker
