#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"

namespace baker::cli {

int run_check(Arguments& arguments) {
  CommonFlags flags(arguments);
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
  const std::vector<engine::Problem> problems = checked.problems();
  const bool failed = print_problems(problems);
  const engine::Counts& counts = checked.counts;
  if (flags.json) {
    fmt::print(R"({{"permutations": {}, "compiled": {}, "failed": {}, "diagnostics": {}}})"
               "\n",
               counts.permutations, counts.compiled, counts.failed, to_json(problems));
  } else {
    fmt::print("{} checked: {}\n", counted(counts.permutations, "permutation"),
               failed ? fmt::format("{} failed", counts.failed) : "no errors");
  }
  return failed ? exit_failed : exit_done;
}

}  // namespace baker::cli
