#pragma once

#include <cstddef>
#include <functional>

namespace baker {

/// Calls `work` for each of 0 to count-1, started in that order, on at most `threads` threads. The
/// calling thread is one of them. After an exception nothing more is started, and it is thrown on.
void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace baker
