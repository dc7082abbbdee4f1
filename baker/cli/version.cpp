#include "baker/cli/commands.hpp"

namespace baker::cli {

int run_version(Arguments& arguments) {
  if (const std::optional<int> status = arguments.parse()) return *status;
  fmt::print("baker {}\n", BAKER_VERSION);
  return exit_done;
}

}  // namespace baker::cli
