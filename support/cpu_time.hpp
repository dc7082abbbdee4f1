// Measures CPU time, which, unlike wall time, does not grow when other programs compete for the cores.
#pragma once

#include <functional>

namespace baker {

/// Calls `work`, and returns the user and system time that this process used meanwhile, on all its threads.
/// It includes the programs that `work` ran with `run_program`.
double cpu_seconds_of(const std::function<void()>& work);

}  // namespace baker
