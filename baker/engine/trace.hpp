// A timeline of a bake, in the Trace Event format that Perfetto and chrome://tracing open.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace baker::engine {

class Trace {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::string_view opening = R"({"traceEvents": [)";

  /// A slice on the calling thread's track.
  void add(const char* name, std::string detail, Clock::time_point start, Clock::time_point end);
  std::string json() const;

 private:
  struct Slice {
    const char* name;
    std::string detail;
    size_t track;
    Clock::time_point start;
    Clock::time_point end;
  };

  const Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  std::map<std::thread::id, size_t> tracks_;
  std::vector<Slice> slices_;
};

/// Records its own lifetime, if there is a trace.
class Span {
 public:
  Span(Trace* trace, const char* name, std::string detail = {})
      : trace_(trace), name_(name), detail_(std::move(detail)) {}
  Span(const Span&) = delete;
  ~Span() {
    if (trace_ != nullptr) trace_->add(name_, std::move(detail_), start_, Trace::Clock::now());
  }

 private:
  Trace* trace_;
  const char* name_;
  std::string detail_;
  Trace::Clock::time_point start_ = Trace::Clock::now();
};

}  // namespace baker::engine
