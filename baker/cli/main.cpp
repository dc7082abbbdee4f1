#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "baker/cli/commands.hpp"
#include "baker/engine/workers.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  int (*run)(Arguments&);
};

constexpr Command commands[] = {
#define COMMAND(name, summary) {#name, summary, run_##name},
#include "baker/cli/commands.inc"
#undef COMMAND
};

void print_usage(std::FILE* stream) {
  fmt::print(stream, "Compiles, optimizes and caches every permutation of your shaders.\n\n");
  fmt::print(stream, "Usage: baker COMMAND [OPTIONS]\n\nCommands:\n");
  for (const Command& command : commands) fmt::print(stream, "  {:<12}{}\n", command.name, command.summary);
  fmt::print(stream, "\n`baker COMMAND --help` lists a command's options.\n");
}

int run(std::string_view name, std::vector<std::string> words) {
  if (name == "--help" || name == "-h" || name == "help") {
    if (!words.empty() && !words[0].starts_with('-')) return run(words[0], {"--help"});
    print_usage(stdout);
    return exit_done;
  }
  if (name == "--version") name = "version";
  for (const Command& command : commands) {
    if (name != command.name) continue;
    Arguments arguments(command.name, command.summary, std::move(words));
    return command.run(arguments);
  }
  return report({fmt::format("there is no command `{}` (see `baker --help`)", name)}, exit_usage);
}

/// For an exception that nothing has caught, on any thread.
[[noreturn]] void give_up() {
  try {
    if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
  } catch (const std::bad_alloc&) {
    std::fputs("baker: error: out of memory\n", stderr);
    std::_Exit(exit_failed);
  } catch (const std::exception& error) {
    std::_Exit(report({error.what()}));
  }
  std::abort();
}

}  // namespace
}  // namespace baker::cli

int main(int count, char** words) {
  using namespace baker::cli;
  baker::engine::serve_if_worker(count, words);
  baker::set_up_standard_streams();
  std::set_terminate(give_up);
  // A link to baker may have the name of the program that it stands in for.
  const std::string own_name = count > 0 ? baker::Path(words[0]).stem() : "";
  const bool is_shadermake = own_name == "baker-shadermake" || own_name == "ShaderMake";
  if (count < 2 && !is_shadermake) {
    print_usage(stderr);
    return exit_usage;
  }
  try {
    const int status = is_shadermake ? run("shadermake", {words + 1, words + count})
                                     : run(words[1], {words + 2, words + count});
    return std::fflush(stdout) == 0 ? status : report({"cannot write to standard output"});
  } catch (const std::exception&) {  // So that destructors clean up first.
    give_up();
  }
}
