#include "baker/farm/farm.hpp"

#include <algorithm>

#include "baker/cli/baking.hpp"
#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "support/files.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::cli {

int run_farm(Arguments& arguments) {
  if (is_windows && std::ranges::count(arguments.words(), "--help") == 0)
    return report({"`baker farm` submits to Slurm, which does not run on Windows; split the work with `baker "
                   "bake --shard`"},
                  exit_usage);
  BakeFlags flags(arguments);
  farm::FarmOptions options{.program = beside_own_program("baker")};
  std::optional<uint32_t> shard_seconds;
  std::optional<uint32_t> max_tasks;
  std::optional<uint32_t> max_running;
  std::optional<uint32_t> queue_timeout;
  arguments.option("--staging", "DIR", options.staging,
                   "Exchange jobs and results in this folder, which every node must see at the same path.",
                   Need::required);
  arguments.option("--node-baker", "FILE", options.program,
                   "Run this baker on the nodes. The default is the path of the submitting one.");
  arguments.repeated("--sbatch", "FLAG", options.sbatch_flags,
                     "Pass this flag on to sbatch, as in --sbatch=--partition=build.");
  arguments.option("--shard-seconds", "N", shard_seconds,
                   "Size each shard to take one core about N seconds. The default is 10 seconds.");
  arguments.option("--max-tasks", "N", max_tasks,
                   "Put at most N tasks in one job array. The default is 1000.", 1);
  arguments.option("--max-running", "N", max_running,
                   "Run at most N tasks at once. By default there is no limit.", 1);
  arguments.option("--queue-timeout", "SECONDS", queue_timeout,
                   "Fail when no task has run for this long, or never if it is 0. The default is 3600 "
                   "seconds, or 30 if Slurm holds the job.");
  if (const std::optional<int> status = arguments.parse()) return *status;

  if (shard_seconds) options.shard_seconds = *shard_seconds;
  if (max_tasks) options.max_tasks = *max_tasks;
  options.max_running = max_running.value_or(0);
  if (queue_timeout) options.queue_timeout = std::chrono::seconds(*queue_timeout);
  options.bake = serialize(absolute_path(flags.manifest).normal(), flags.profile, flags.front_end,
                           flags.defines, flags.usage_records);
  options.limits = engine_options(flags).job_limits;
  options.say = [](const std::string& message) { fmt::print(stderr, "baker: {}\n", message); };
  return bake_and_report(flags, &options);
}

}  // namespace baker::cli
