#include "baker/cli/commands.hpp"
#include "baker/cli/progress_bar.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/groups.hpp"
#include "baker/engine/problems_json.hpp"
#include "baker/output/output_names.hpp"

namespace baker::cli {

int run_check(Arguments& arguments) {
  CommonFlags flags(arguments, {"--manifest", "--profile", "--define", "--usage", "--jobs", "--job-timeout",
                                "--job-memory", "--json", "--strict", "--front-end"});
  std::vector<std::string> names;
  arguments.positionals("NAME", names, "Check these shaders. The default is all of them.");
  std::vector<std::string> backends;
  declare_backends(arguments, backends);
  if (const std::optional<int> status = arguments.parse()) return *status;
  const std::optional<config::Project> project = load_project(flags);
  if (!project) return exit_usage;
  const Result<std::vector<engine::Selection>> shaders = engine::select_shaders(*project, names, backends);
  if (!shaders) return report(shaders.error(), exit_usage);
  if (const Result<void> named = output::check_output_names(*project); !named)
    return report(named.error(), exit_usage);

  Storage storage;
  if (!project->groups.empty())
    storage.need_cache();  // It keeps the reflections until the groups are checked.
  engine::Engine engine(engine_options(flags, storage));
  const engine::Report checked = [&] {
    ProgressBar bar("Checking");
    return engine.bake(*project, *shaders, {.goal = engine::Goal::check, .observers = {&bar}});
  }();
  std::vector<engine::Problem> problems = engine::problems_of_check(engine, *project, *shaders, checked);
  const std::optional<engine::Problem> empty = refuse_empty_selection(flags, *shaders);
  if (empty) problems.push_back(*empty);
  const bool failed = print_problems(flags, problems);
  const engine::Counts& counts = checked.counts;
  if (flags.json) {
    print_json(engine::check_json(counts, problems));
  } else {
    const uint64_t failures = counts.failed - counts.not_checkable;
    fmt::print("{} checked: {}{}\n", counted(counts.permutations, "permutation"),
               failures != 0 ? fmt::format("{} failed", failures)
               : empty       ? "nothing to check"
               : failed      ? "the stages of a group disagree"
                             : "no errors",
               counts.not_checkable != 0 ? fmt::format(", {} not checkable", counts.not_checkable) : "");
  }
  return failed ? exit_failed : exit_done;
}

}  // namespace baker::cli
