#include "baker/output/binary_files.hpp"

#include <filesystem>

#include "support/files.hpp"

namespace baker::output {

namespace fs = std::filesystem;

bool is_intact(const std::string& path, Written& file) {
  const std::optional<FileStamp> stamp = stamp_of(path);
  if (!stamp) return false;
  if (stamp == file.stamp) return true;
  const Result<std::string> bytes = read_file(path);
  if (!bytes || hash_bytes(*bytes) != file.content) return false;
  file.stamp = stamp;
  return true;
}

Result<Written> write_output(const std::string& path, std::string_view bytes, const Hash& content) {
  if (!replace_file(path, bytes, Link::replace)) {
    std::error_code ignored;  // The second try says what is wrong.
    fs::create_directories(fs::path(path).parent_path(), ignored);
    if (const Result<void> done = replace_file(path, bytes, Link::replace); !done) return failure_of(done);
  }
  return Written{content, stamp_of(path)};
}

Result<void> remove_output(const std::string& folder, const std::string& relative) {
  std::error_code error;
  const fs::path path = fs::path(folder) / relative;
  fs::remove(path, error);
  if (error) return fail("cannot remove {}: {}", path.string(), error.message());
  for (fs::path parent = fs::path(relative).parent_path(); !parent.empty(); parent = parent.parent_path()) {
    if (fs::is_symlink(folder / parent, error) || !fs::remove(folder / parent, error)) break;
  }
  return {};
}

bool BinaryWriter::wants(size_t position, const Hash& binary) {
  Slot& slot = slots_[position];
  if (!slot.file || slot.file->content != binary) slot.file = Written{binary};
  return !is_intact(slot.path, *slot.file);
}

void BinaryWriter::take(size_t position, const Hash& binary, std::string_view bytes) {
  Slot& slot = slots_[position];
  const Result<Written> file = write_output(slot.path, bytes, binary);
  slot.file = file ? std::optional(*file) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (file) {
    ++written_;
  } else if (!first_error_) {
    first_error_ = file.error();
  }
}

}  // namespace baker::output
