// A compile by glslang or an external compiler, or from a SPIR-V file, and what the native route shares with
// it.
#pragma once

#include <chrono>

#include "compiler/compile.hpp"

namespace baker {

CompileResult compile_through_spirv(const CompileJob& job);

BackendOptions backend_options(const CompileOptions& options);
/// Gives a binary that could not be read an incomplete one.
void ensure_reflection(Binary& binary, const CompileOptions& options);
/// Adds the time of each pass to `times`.
PassObserver timer_for(CompileTimes& times);

class Stopwatch {
 public:
  /// The seconds since the last lap.
  double lap() {
    const auto start = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace baker
