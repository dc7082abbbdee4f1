#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/unreal.hpp"

namespace baker::cli {

int run_check(Arguments& arguments) {
  CommonFlags flags(arguments,
                    {"--manifest", "--profile", "--jobs", "--job-timeout", "--job-memory", "--json"});
  std::vector<std::string> names;
  arguments.positionals("NAME", names, "The shaders to check (default: all)");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*project, names);
  if (!shaders) return report(shaders.error(), exit_usage);

  const engine::Report checked = [&] {
    ProgressBar bar("Checking");
    engine::Control control = bar.control();
    control.goal = engine::Goal::errors;
    return engine::Engine(engine_options(flags)).bake(*project, *shaders, control);
  }();
  const std::vector<engine::Problem> problems = engine::excuse_not_checkable(checked.problems());
  const bool failed = print_problems(problems);
  const engine::Counts& counts = checked.counts;
  if (flags.json) {
    fmt::print("{{{}}}\n", engine::check_members_json(counts, problems));
  } else {
    fmt::print("{} checked: {}{}\n", counted(counts.permutations, "permutation"),
               failed ? fmt::format("{} failed", counts.failed - counts.not_checkable) : "no errors",
               counts.not_checkable != 0 ? fmt::format(", {} not checkable", counts.not_checkable) : "");
  }
  return failed ? exit_failed : exit_done;
}

}  // namespace baker::cli
