#include "baker/output/binary_files.hpp"

#include <filesystem>

namespace baker::output {

namespace fs = std::filesystem;

bool is_intact(const std::string& path, Written& file) {
  const std::optional<FileStamp> stamp = stamp_of(path);
  if (!stamp) return false;
  if (stamp == file.stamp) return true;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored))
    return false;  // To read a pipe would hang.
  const Result<std::string> bytes = read_file(path);
  if (!bytes || hash_bytes(*bytes) != file.content) return false;
  file.stamp = stamp;
  return true;
}

Result<Written> write_output(const std::string& path, std::string_view bytes, const Hash& content,
                             Link link) {
  if (!replace_file(path, bytes, link)) {
    std::error_code ignored;  // The second try says what is wrong.
    fs::create_directories(fs::path(path).parent_path(), ignored);
    if (const Result<void> done = replace_file(path, bytes, link); !done) return failure_of(done);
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

bool BinaryWriter::holds(Slot& slot, const Hash& content) {
  if (!slot.file || slot.file->content != content) slot.file = Written{content};
  return is_intact(slot.path, *slot.file);
}

bool BinaryWriter::fill(Slot& slot, const Hash& content, std::string_view bytes) {
  // Of a binary and its reflection, only one may have changed.
  if (wants_reflection() && holds(slot, content)) return false;
  const Result<Written> file = write_output(slot.path, bytes, content);
  slot.file = file ? std::optional(*file) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (!file && !first_error_) first_error_ = file.error();
  has_written_ |= file.has_value();
  return file.has_value();
}

bool BinaryWriter::wants(size_t position, const engine::Outcome& outcome) {
  return !holds(binaries_[position], outcome.binary) ||
         (wants_reflection() && !holds(reflections_[position], outcome.reflection));
}

void BinaryWriter::take(size_t position, const Hash& binary, std::string_view bytes) {
  if (fill(binaries_[position], binary, bytes)) ++written_;
}

void BinaryWriter::take_reflection(size_t position, const Hash& reflection, std::string_view json) {
  fill(reflections_[position], reflection, json);
}

}  // namespace baker::output
