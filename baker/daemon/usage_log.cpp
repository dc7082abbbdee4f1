#include "baker/daemon/usage_log.hpp"

#include "support/file_stamp.hpp"
#include "support/files.hpp"
#include "support/system.hpp"

namespace baker::daemon {
namespace {

std::vector<Path> files_in(const Path& folder) {
  std::vector<Path> files;
  for (const std::string& name : folder.empty() ? std::vector<std::string>() : names_in(folder)) {
    if (Hash::from_hex(name)) files.push_back(folder / name);
  }
  return files;
}

}  // namespace

UsageLog::UsageLog(const Path& manifest) {
  if (const std::optional<Path> cache = user_cache_folder())
    folder_ =
        absolute_path(*cache) / "shader-baker/usage" / hash_bytes(canonical_path(manifest).string()).hex();
}

Result<void> UsageLog::add(const config::Shader& shader, uint64_t index) const {
  if (folder_.empty()) return fail("this user has no cache folder");
  const std::string line = config::UsedPermutation::of(shader, index).line();
  const Path file = folder_ / hash_bytes(line).hex();
  // A power failure can leave a file empty, and it is then written again.
  if (stamp_of(file).value_or(FileStamp()).size == line.size()) return {};
  if (Result<void> made = make_folders(folder_); !made) return made;
  return replace_file(file, line);
}

Result<config::UsageRecord> UsageLog::read() const {
  config::UsageRecord record;
  for (const Path& file : files_in(folder_)) {
    const Result<std::string> line = read_file(file);
    if (!line) return failure_of(line);
    if (!line->empty() && !config::parse_usage_record(*line, file, record))
      return fail("{} is damaged; remove it", file);
  }
  return record;
}

Result<void> UsageLog::clear() const {
  for (const Path& file : files_in(folder_)) {
    if (const Result<void> removed = remove_file(file); !removed)
      return fail("cannot remove {}: {}", file, removed.error().message);
  }
  return {};
}

}  // namespace baker::daemon
