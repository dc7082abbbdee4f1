#include "baker/engine/trace.hpp"

#include <fmt/core.h>

#include "support/json_text.hpp"

namespace baker::engine {

void Trace::add(const char* name, std::string detail, Clock::time_point start, Clock::time_point end) {
  const std::scoped_lock lock(mutex_);
  const size_t track = tracks_.try_emplace(std::this_thread::get_id(), tracks_.size() + 1).first->second;
  slices_.push_back({name, std::move(detail), track, start, end});
}

std::string Trace::json() const {
  using Microseconds = std::chrono::duration<double, std::micro>;
  const std::scoped_lock lock(mutex_);
  std::string text = std::string(opening) +
                     "\n"
                     R"({"name": "process_name", "ph": "M", "pid": 1, "args": {"name": "baker"}})";
  for (const Slice& slice : slices_) {
    text += fmt::format(
        ",\n"
        R"({{"name": "{}", "ph": "X", "pid": 1, "tid": {}, "ts": {:.3f}, "dur": {:.3f}, "args": {{"detail": {}}}}})",
        slice.name, slice.track, Microseconds(slice.start - start_).count(),
        Microseconds(slice.end - slice.start).count(), json_string(slice.detail));
  }
  return text + "\n]}\n";
}

}  // namespace baker::engine
