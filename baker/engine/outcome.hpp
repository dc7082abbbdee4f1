// How a caller steers a bake, and what it learns of each permutation.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/diagnostic.hpp"
#include "support/hash.hpp"

namespace baker::engine {

struct KnownFile;

/// Starts the message about a module that the optimizer gave up on.
inline constexpr const char* unoptimized_label = "left unoptimized: ";

enum class Origin : uint8_t {
  unfinished,  ///< The bake was cancelled or gave up first, or only looked in the cache.
  failed,
  cached,
  compiled,
  duplicate,  ///< Another permutation of this bake is the same program, and that one was compiled.
  left_out,   ///< It belongs to another shard.
};

struct Outcome {
  Origin origin = Origin::unfinished;
  bool unoptimized = false;
  bool not_checkable = false;  ///< It failed only for want of a header of Unreal's.
  Hash key;
  Hash binary;        ///< The content hash, unless it is unfinished or failed.
  Hash reflection;    ///< Likewise.
  float seconds = 0;  ///< Spent in the compiler on its behalf.
  std::shared_ptr<const std::vector<Diagnostic>> messages;  ///< Null when there is none.

  bool succeeded() const { return origin >= Origin::cached && origin <= Origin::duplicate; }
  /// Their paths are relative to the project.
  std::span<const Diagnostic> diagnostics() const {
    return messages ? std::span<const Diagnostic>(*messages) : std::span<const Diagnostic>();
  }
};

struct Counts {
  uint64_t permutations = 0;
  uint64_t compiled = 0;  ///< Runs of the front end.
  uint64_t cached = 0;    ///< Permutations that were in the cache.
  uint64_t failed = 0;
  uint64_t unoptimized = 0;
  uint64_t not_checkable = 0;  ///< Of those that failed.
};

/// Takes the binaries as they come, on any thread, so that a bake need not hold them.
class BinarySink {
 public:
  virtual ~BinarySink() = default;
  /// Saying no saves reading the bytes from the cache.
  virtual bool wants(size_t /*position*/, const Outcome& /*outcome*/) { return true; }
  virtual void take(size_t position, const Hash& binary, std::string_view bytes) = 0;
  /// For a sink that wants it, the reflection comes just before its binary.
  virtual bool wants_reflection() const { return false; }
  virtual void take_reflection(size_t /*position*/, const Hash& /*reflection*/, std::string_view /*json*/) {}
};

enum class Goal : uint8_t {
  binaries,
  errors,   ///< Compile whole sources, and run the back end only to bind constants.
  look_up,  ///< Compile nothing.
};

enum class Priority : uint8_t {
  normal,
  patient,     ///< Starts nothing while a normal call runs.
  background,  ///< The same, and its workers yield the cores.
};

/// A job that passes one of these fails, and its worker is replaced.
struct JobLimits {
  std::chrono::milliseconds time = std::chrono::minutes(2);
  uint64_t memory_bytes = uint64_t{4} << 30;

  /// The usual ones, but for those that flags give.
  static JobLimits chosen(std::optional<uint32_t> seconds, std::optional<uint32_t> mebibytes) {
    JobLimits limits;
    if (seconds) limits.time = std::chrono::seconds(*seconds);
    if (mebibytes) limits.memory_bytes = uint64_t{*mebibytes} << 20;
    return limits;
  }
};

/// One of several bakes that share the distinct compiles among them.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;
};

struct Control {
  Goal goal = Goal::binaries;
  Priority priority = Priority::normal;
  BinarySink* sink = nullptr;
  std::optional<Shard> shard;
  bool is_urgent = false;  ///< Someone is looking at the screen, so a remote gets only a moment to answer.
  /// All are called from any thread. Once `cancelled` says yes, no job starts, and slow ones are dropped.
  std::function<bool()> cancelled;
  /// Asked while another call compiles the same program. Yes leaves its permutations unfinished.
  std::function<bool()> gives_up;
  std::function<void(uint64_t done, uint64_t total)> progress;
  /// The files that some permutations of a selection depend on. It comes before they are compiled.
  std::function<void(size_t selection, std::span<const KnownFile> inputs)> planned;
  std::function<void(size_t selection, size_t permutation, const Outcome& outcome)> finished;
};

}  // namespace baker::engine
