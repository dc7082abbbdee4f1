#pragma once

#include "baker/cli/arguments.hpp"
#include "baker/cli/common.hpp"

namespace baker::cli {

#define COMMAND(name, summary) int run_##name(Arguments& arguments);
#include "baker/cli/commands.inc"
#undef COMMAND

}  // namespace baker::cli
