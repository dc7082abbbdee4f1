#include "baker/cli/common.hpp"

#include <algorithm>

#include "compiler/options.hpp"
#include "support/system.hpp"

namespace baker::cli {

int report(const Error& error, int status) {
  fmt::print(stderr, "baker: error: {}\n", error.message);
  return status;
}

void print_warning(const std::string& message) { fmt::print(stderr, "baker: warning: {}\n", message); }

std::string counted(uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void declare_backends(Arguments& arguments, std::vector<std::string>& backends) {
  arguments.comma_list("--backend", "A,B", backends, "Only these backends of the manifest (default: all)");
}

void declare_backend(Arguments& arguments, std::string& backend) {
  arguments.option("--backend", "NAME", backend,
                   "Its backend (default: the first for SPIR-V, or else the first)");
}

CommonFlags::CommonFlags(Arguments& arguments, std::initializer_list<std::string_view> heeded) {
  arguments.option("-m,--manifest", "FILE", manifest, "The project's manifest (default: baker.yaml)");
  arguments.option("--profile", "NAME", profile, "Apply this profile of the manifest");
  arguments.option("--cache", "FILE", cache, "The cache (default: $BAKER_CACHE, or in your cache folder)");
  arguments.flag("--no-cache", no_cache, "Use no cache");
  arguments.option("-j,--jobs", "N", jobs, "Work on N things at once (default: every core)", 1);
  arguments.option("--job-timeout", "SECONDS", job_seconds, "Fail a compile that takes longer (default: 120)",
                   1);
  arguments.option("--job-memory", "MIB", job_mebibytes, "Fail a compile that needs more (default: 4096)",
                   32);
  arguments.flag("--json", json, "Print the result as JSON");
  arguments.flag("--strict", strict, "Fail instead of leaving a module unoptimized");
  arguments.choice("--front-end", front_end_names, front_end,
                   "What compiles GLSL (default: the manifest's choice, or auto)");
  for (const char* name : {"--manifest", "--profile", "--cache", "--no-cache", "--jobs", "--job-timeout",
                           "--job-memory", "--json", "--strict", "--front-end"}) {
    if (heeded.size() != 0 && std::ranges::count(heeded, name) == 0) arguments.leave_out_of_help(name);
  }
  // A command that applies a profile reads the manifest, and may have messages to print.
  messages.declare(arguments, heeded.size() == 0 || std::ranges::count(heeded, "--profile") != 0);
}

unsigned CommonFlags::threads() const { return jobs.value_or(core_count()); }

}  // namespace baker::cli
