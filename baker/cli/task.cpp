#include "baker/farm/task.hpp"

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"

namespace baker::cli {

int run_task(Arguments& arguments) {
  CommonFlags flags(arguments, {"--job-timeout", "--job-memory"});
  farm::TaskArguments task;
  arguments.positional("FOLDER", task.folder, "Take the jobs from this staging folder.", Need::required);
  arguments.positional("ARRAY", task.array, "Take a shard from the job array of this name.", Need::required);
  arguments.positional("TOOLCHAIN", task.toolchain,
                       "Fail unless this node has this toolchain, which is the submitter's.", Need::required);
  if (const std::optional<int> status = arguments.parse()) return *status;
  task.limits = engine_options(flags).job_limits;
  const Result<void> done = farm::run_task(task);
  return done ? exit_done : report(done.error());
}

}  // namespace baker::cli
