#include "baker/cli/commands.hpp"
#include "compiler/identity.hpp"

namespace baker::cli {

int run_version(Arguments& arguments) {
  if (const std::optional<int> status = arguments.parse()) return *status;
  const CompilerIdentity& inside = compiler_identity();
  fmt::print("baker {}\nglslang {}\n{}\n", BAKER_VERSION, inside.glslang, inside.spirv_tools);
  return exit_done;
}

}  // namespace baker::cli
