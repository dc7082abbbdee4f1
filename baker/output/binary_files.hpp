// The binaries and reflections of an output folder.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "baker/output/record.hpp"
#include "support/files.hpp"

namespace baker::output {

/// Whether the file still has that content. It is read only if its stamp cannot tell, and the stamp is
/// then renewed.
bool is_intact(const std::string& path, Written& file);

/// Makes the folders on the way.
Result<Written> write_output(const std::string& path, std::string_view bytes, const Hash& content,
                             Link link = Link::replace);

/// Also removes the folders that this leaves empty, short of `folder` itself.
Result<void> remove_output(const std::string& folder, const std::string& relative);

/// Writes the binaries of a bake, except where the file has the right bytes already.
class BinaryWriter : public engine::BinarySink {
 public:
  /// A path, and what the last bake left there.
  struct Slot {
    std::string path;
    std::optional<Written> file;
  };

  /// Announces the next position. Either each has a reflection, or none.
  void expect(Slot binary) { binaries_.push_back(std::move(binary)); }
  void expect_reflection(Slot reflection) { reflections_.push_back(std::move(reflection)); }

  bool wants(size_t position, const engine::Outcome& outcome) override;
  void take(size_t position, const Hash& binary, std::string_view bytes) override;
  bool wants_reflection() const override { return !reflections_.empty(); }
  void take_reflection(size_t position, const Hash& reflection, std::string_view json) override;

  /// Empty if it could not be written.
  const std::optional<Written>& binary_at(size_t position) const { return binaries_[position].file; }
  const std::optional<Written>& reflection_at(size_t position) const { return reflections_[position].file; }
  uint64_t written() const { return written_; }
  /// A binary or a reflection.
  bool has_written() const { return has_written_; }
  /// One stands for all, since a full disk would give thousands.
  const std::optional<Error>& first_error() const { return first_error_; }

 private:
  static bool holds(Slot& slot, const Hash& content);
  /// Returns whether it wrote.
  bool fill(Slot& slot, const Hash& content, std::string_view bytes);

  std::vector<Slot> binaries_;
  std::vector<Slot> reflections_;
  std::mutex mutex_;
  std::atomic<uint64_t> written_ = 0;
  bool has_written_ = false;
  std::optional<Error> first_error_;
};

}  // namespace baker::output
