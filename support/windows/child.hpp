// Starts a program in a job object, which limits its memory and ends it, with all that it has started, when
// this process ends in any way.
#pragma once

#include <chrono>
#include <span>

#include "support/result.hpp"
#include "support/windows/win32.hpp"

namespace baker::win32 {

/// The unit in which Windows reports CPU time.
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;

struct ChildSettings {
  /// It inherits these handles and no others. A null one is the null device.
  HANDLE input = nullptr;
  HANDLE output = nullptr;
  HANDLE errors = nullptr;
  Path folder;                ///< Empty for this process's.
  DWORD flags = 0;            ///< For CreateProcess.
  uint64_t memory_bytes = 0;  ///< The limit for each process in the job, or 0.
};

/// The process ends with the object.
class Child {
 public:
  /// `words[0]` is a path. The error is the cause alone.
  static Result<Child> start(std::span<const std::string> words, const ChildSettings& settings);

  DWORD id() const { return ::GetProcessId(process_.get()); }
  bool ends_within(DWORD milliseconds) const {
    return ::WaitForSingleObject(process_.get(), milliseconds) == WAIT_OBJECT_0;
  }
  /// Ends the job, and returns the process's exit code.
  DWORD end();
  /// The CPU time of all the jobs that `end` has ended, like POSIX's RUSAGE_CHILDREN.
  static Ticks cpu_time_of_ended();

 private:
  Child(Handle job, Handle process) : job_(std::move(job)), process_(std::move(process)) {}

  Handle job_;
  Handle process_;
  bool has_ended_ = false;
};

/// The exit code of a process that met an exception is its NTSTATUS.
inline bool is_crash(DWORD exit_code) { return exit_code >> 28 == 0xC; }

}  // namespace baker::win32
