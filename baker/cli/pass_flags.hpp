// The flags for whoever debugs the optimizer: print, skip, limit and time its passes.
#pragma once

#include "baker/cli/arguments.hpp"
#include "compiler/backend.hpp"

namespace baker::cli {

/// An error that lists the names that there are.
Result<void> check_name(std::string_view what, std::string_view name,
                        std::span<const std::string_view> known);

class PassFlags {
 public:
  PassFlags(Arguments& arguments, BackendOptions& options);
  PassFlags(const PassFlags&) = delete;  // `arguments` points at the members.

  /// That each pass and lowering that was named exists.
  Result<void> check() const;
  /// Whether an observer prints or counts anything, in which case only one may be at work at a time.
  bool observes() const { return time_passes_ || stats_ || !print_after_.empty(); }
  PassObserver observer(const std::string& input);
  void print_times() const;

 private:
  struct Timing {
    std::string pass;
    double seconds = 0;
    uint32_t runs = 0;
    uint32_t changes = 0;
  };

  const BackendOptions& options_;
  std::vector<std::string> print_after_;
  bool check_passes_ = false;
  bool time_passes_ = false;
  bool stats_ = false;
  std::vector<Timing> timings_;
};

}  // namespace baker::cli
