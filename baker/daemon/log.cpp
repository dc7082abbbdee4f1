#include "baker/daemon/log.hpp"

#include <fmt/chrono.h>

#include "support/file_stamp.hpp"
#include "support/json_text.hpp"

namespace baker::daemon {
namespace {

/// In one call, so that the lines of two threads do not mix.
void print_line(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

void print_record(Severity level, const char* event, std::string_view message, std::string_view more) {
  const int64_t milliseconds = wall_clock() / 1'000'000;
  print_line(fmt::format(R"({{"time": "{:%FT%T}.{:03}Z", "level": "{}", "event": "{}", "message": {}{}}})",
                         fmt::gmtime(milliseconds / 1000), milliseconds % 1000,
                         level == Severity::note ? "info" : name_of(level), event, json_string(message),
                         more));
}

}  // namespace

void Log::note(const char* event, std::string_view message, Counts counts) const {
  if (!as_json_) return print_line(fmt::format("baker: {}", message));
  std::string more;
  for (const auto& [name, count] : counts) more += fmt::format(R"(, "{}": {})", name, count);
  print_record(Severity::note, event, message, more);
}

void Log::warn(const char* event, std::string_view message) const {
  if (!as_json_) return print_line(fmt::format("baker: warning: {}", message));
  print_record(Severity::warning, event, message, "");
}

void Log::report(const engine::Problem& problem) const {
  if (!as_json_) return print_line(to_string(problem));
  print_record(problem.diagnostic.severity, "diagnostic", to_string(problem.diagnostic),
               R"(, "diagnostics": )" + engine::to_json({&problem, 1}));
}

}  // namespace baker::daemon
