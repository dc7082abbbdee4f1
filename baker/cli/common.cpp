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
  arguments.comma_list("--backend", "A,B", backends,
                       "Work only on these backends of the manifest. The default is all of them.");
}

void declare_backend(Arguments& arguments, std::string& backend) {
  arguments.option("--backend", "NAME", backend,
                   "Use this backend. The default is the first for SPIR-V, or else the first.");
}

CommonFlags::CommonFlags(Arguments& arguments, std::initializer_list<std::string_view> heeded) {
  arguments.option("-m,--manifest", "FILE", manifest, "Read this manifest. The default is baker.yaml.");
  arguments.joined(
      "--profile", "NAME", profile,
      "Apply this profile of the manifest. Repeat the flag to combine profiles; the later one wins.");
  arguments.repeated(
      "-D,--define", "NAME[=VALUE]", defines,
      "Define a macro for every shader, above the manifest's defines. The default value is 1.");
  arguments.repeated("--usage", "FILE", usage_records,
                     "Keep only the permutations in this usage record. By default all are kept.");
  arguments.option("--cache", "FILE", cache,
                   "Use this cache. The default is $BAKER_CACHE, or else a file in your cache folder.");
  arguments.flag("--no-cache", no_cache, "Do not read or write the cache.");
  arguments.option("-j,--jobs", "N", jobs, "Run N compiles at once. The default is one for each core.", 1);
  arguments.option("--job-timeout", "SECONDS", job_seconds,
                   "Fail a compile that takes longer than this. The default is 120 seconds.", 1);
  arguments.option("--job-memory", "MIB", job_mebibytes,
                   "Fail a compile that needs more memory than this. The default is 4096 MiB.", 32);
  arguments.flag("--json", json, "Print the result as one JSON object, in place of the text.");
  arguments.flag("--strict", strict,
                 "Fail instead of leaving a module unoptimized, or of baking nothing at all.");
  arguments.choice("--front-end", front_end_names, front_end,
                   "Compile GLSL with this front end. The default is the manifest's choice, or else auto.");
  for (const char* name : {"--manifest", "--profile", "--define", "--usage", "--cache", "--no-cache",
                           "--jobs", "--job-timeout", "--job-memory", "--json", "--strict", "--front-end"}) {
    if (heeded.size() != 0 && std::ranges::count(heeded, name) == 0) arguments.leave_out_of_help(name);
  }
  // A command that applies a profile reads the manifest, and may have messages to print.
  messages.declare(arguments, heeded.size() == 0 || std::ranges::count(heeded, "--profile") != 0);
}

unsigned CommonFlags::threads() const { return jobs.value_or(core_count()); }

bool names_project(const CommonFlags& flags, const Arguments& arguments) {
  return arguments.was_given("--manifest") || !flags.profile.empty() || !flags.defines.empty() ||
         !flags.usage_records.empty();
}

}  // namespace baker::cli
