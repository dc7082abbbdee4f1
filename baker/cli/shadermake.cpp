#include <chrono>

#include "baker/cli/commands.hpp"
#include "baker/cli/storage.hpp"
#include "baker/engine/problems_text.hpp"
#include "baker/shadermake/build.hpp"
#include "cache/location.hpp"
#include "support/json.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

/// A run with nothing to do prints nothing, as ShaderMake's does.
void print_summary(const shadermake::Call& call, const shadermake::BuildReport& built, double seconds) {
  const engine::Counts& counts = built.counts;
  if (call.json) {
    print_json({{"permutations", counts.permutations},
                {"compiled", counts.compiled},
                {"cached", counts.cached},
                {"failed", counts.failed},
                {"unoptimized", counts.unoptimized},
                {"written", built.written}});
  } else if (counts.compiled + counts.failed + built.written != 0) {
    fmt::print("{}{}{}: {}, {} compiled, {} written{} ({:.2f} s)\n", call.project,
               call.project.empty() ? "" : " ", call.build.platform,
               counted(counts.permutations, "permutation"), counts.compiled, counted(built.written, "file"),
               counts.failed != 0 ? fmt::format(", {} failed", counts.failed) : "", seconds);
  }
}

}  // namespace

// Like ShaderMake, it exits with 1 after any failure.
int run_shadermake(Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const Result<shadermake::Call> call = shadermake::parse_call(arguments.words());
  if (!call) return report(call.error());
  if (call->help) {
    fmt::print("{}", shadermake::help_text());
    return exit_done;
  }
  set_environment(variable_for(call->compile.slang ? Compiler::slangc : Compiler::dxc),
                  absolute_path(call->build.compiler));
  const Result<Storage> storage = Storage::open(call->no_cache, call->cache, {});
  if (!storage) return report(storage.error());
  output::WriteGuard guard;
  guard.protect_cache(cache::chosen_path(call->cache));
  const shadermake::BuildReport built =
      shadermake::build(*call,
                        {.store = {storage->cache.get(), storage->sharing.get()},
                         .threads = call->serial ? 1 : call->jobs.value_or(core_count())},
                        guard);

  MessageFlags messages;
  messages.declare(arguments, false);
  engine::MessageStyle style = messages.style();
  style.has_colour |= call->colorize;
  // ShaderMake prints its compiler's messages to standard output.
  for (const engine::Problem& each : built.problems)
    fmt::print(call->json ? stderr : stdout, "{}", to_text(each, style));
  if (storage->sharing) storage->sharing->wait_for_uploads();
  print_summary(*call, built,
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return engine::has_error(built.problems) ? exit_failed : exit_done;
}

}  // namespace baker::cli
