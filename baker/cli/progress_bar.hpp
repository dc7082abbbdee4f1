#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "baker/engine/outcome.hpp"

namespace baker::cli {

/// One line on standard error, if that is a terminal. It leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(const char* verb) : verb_(verb) {}
  ~ProgressBar();

  /// For a bake that this bar outlives.
  engine::Control control();

 private:
  using Clock = std::chrono::steady_clock;

  void show(uint64_t done, uint64_t total);

  const char* verb_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point drawn_ = start_;
};

}  // namespace baker::cli
