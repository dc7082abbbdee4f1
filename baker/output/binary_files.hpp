// The .spv files of an output folder.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "baker/output/record.hpp"

namespace baker::output {

/// Whether the file still has that content. It is read only if its stamp cannot tell, and the stamp is
/// then renewed.
bool is_intact(const std::string& path, Written& file);

/// Makes the folders on the way.
Result<Written> write_output(const std::string& path, std::string_view bytes, const Hash& content);

/// Also removes the folders that this leaves empty, short of `folder` itself.
Result<void> remove_output(const std::string& folder, const std::string& relative);

/// Writes the binaries of a bake, except where the file has the right bytes already.
class BinaryWriter : public engine::BinarySink {
 public:
  /// Announces the next position. `before` is what the last bake left there.
  void expect(std::string path, std::optional<Written> before) {
    slots_.push_back({std::move(path), before});
  }

  bool wants(size_t position, const Hash& binary) override;
  void take(size_t position, const Hash& binary, std::string_view bytes) override;

  /// Empty if it could not be written.
  const std::optional<Written>& file_at(size_t position) const { return slots_[position].file; }
  uint64_t written() const { return written_; }
  /// One stands for all, since a full disk would give thousands.
  const std::optional<Error>& first_error() const { return first_error_; }

 private:
  struct Slot {
    std::string path;
    std::optional<Written> file;
  };

  std::vector<Slot> slots_;
  std::mutex mutex_;
  uint64_t written_ = 0;
  std::optional<Error> first_error_;
};

}  // namespace baker::output
