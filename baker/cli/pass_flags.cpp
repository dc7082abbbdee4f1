#include "baker/cli/pass_flags.hpp"

#include <algorithm>

namespace baker::cli {

Result<void> check_name(std::string_view what, std::string_view name,
                        std::span<const std::string_view> known) {
  if (std::ranges::find(known, name) != known.end()) return {};
  std::string list;
  for (std::string_view each : known) list.append(list.empty() ? "" : ", ").append(each);
  return fail("unknown {} '{}'; choose from {}", what, name, list);
}

PassFlags::PassFlags(Arguments& arguments, BackendOptions& options) : options_(options) {
  arguments.comma_list("--print-after", "PASSES", print_after_,
                       "Print the IR after these passes, or after every pass with all.");
  arguments.comma_list("--skip-pass", "PASSES", options.skip_passes,
                       "Skip these passes. By default all of them run.");
  arguments.option("--pass-limit", "N", options.pass_limit,
                   "Stop optimizing after N passes. By default there is no limit.");
  arguments.flag("--check-passes", check_passes_, "Validate the IR after each pass.");
  arguments.flag("--time-passes", time_passes_, "Print the time that each pass took, in milliseconds.");
  arguments.flag("--stats", stats_, "Print the peak number of live scalars before and after scheduling.");
}

Result<void> PassFlags::check() const {
  const auto check_all = [](const char* what, const std::vector<std::string>& names,
                            std::vector<std::string_view> known) -> Result<void> {
    known.emplace_back("all");
    for (const std::string& name : names) {
      if (Result<void> found = check_name(what, name, known); !found) return found;
    }
    return {};
  };
  Result<void> known = check_all("pass", print_after_, pass_names());
  if (known) known = check_all("pass", options_.skip_passes, pass_names());
  if (known) known = check_all("lowering", options_.lower, lowering_names());
  return known;
}

PassObserver PassFlags::observer(const std::string& input) {
  PassObserver observer{.validates = check_passes_};
  if (time_passes_) {
    observer.ran = [this](std::string_view pass, double seconds, bool changed) {
      auto timing = std::ranges::find(timings_, pass, &Timing::pass);
      if (timing == timings_.end()) timing = timings_.insert(timing, {.pass = std::string(pass)});
      timing->seconds += seconds;
      timing->changes += changed ? 1 : 0;
      ++timing->runs;
    };
  }
  observer.wants_text = [this](std::string_view pass) {
    return std::ranges::any_of(print_after_,
                               [&](const std::string& name) { return name == pass || name == "all"; });
  };
  observer.text = [input](std::string_view pass, const std::string& text) {
    fmt::print("; {} after {}\n{}\n", input, pass, text);
  };
  if (stats_) {
    observer.peak_live_values = [input](uint32_t before, uint32_t after) {
      fmt::print("{}: peak of live values {} before scheduling, {} after\n", input, before, after);
    };
  }
  return observer;
}

void PassFlags::print_times() const {
  if (!time_passes_) return;
  fmt::print("{:<22}{:>10}{:>8}{:>9}\n", "pass", "ms", "runs", "changed");
  for (const Timing& each : timings_) {
    fmt::print("{:<22}{:>10.3f}{:>8}{:>9}\n", each.pass, each.seconds * 1000, each.runs, each.changes);
  }
}

}  // namespace baker::cli
