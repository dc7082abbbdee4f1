#include "baker/daemon/project_watcher.hpp"

namespace baker::daemon {
namespace {

using Clock = std::chrono::steady_clock;

/// A save is several events and a checkout thousands, so events are debounced.
constexpr std::chrono::milliseconds debounce_time(10);
constexpr std::chrono::seconds max_debounce_time(1);
constexpr std::chrono::milliseconds polling_interval(500);
constexpr std::chrono::milliseconds probe_interval(3000);

}  // namespace

ProjectWatcher::ProjectWatcher(LiveProject& project, StatusTable& table, const Log& log, bool polls)
    : project_(project), table_(table), log_(log), polls_by_choice_(polls), polls_(polls), thread_([this] {
        run();
      }) {}

ProjectWatcher::~ProjectWatcher() {
  is_stopping_ = true;
  look_again();
  thread_.join();
}

void ProjectWatcher::run() {
  for (bool has_thrown = false; !is_stopping_;) {
    try {
      // What was not watched until now may have changed unseen.
      const bool watches_more = look();
      has_thrown = false;
      if (watches_more) continue;
    } catch (const std::exception& error) {
      if (!std::exchange(has_thrown, true))
        log_.warn("watcher", fmt::format("looking for changes failed ({}); trying again", error.what()));
    }
    // A broken manifest may be repaired by a file that it names, which nothing watches.
    wait(has_thrown || polls_ || has_errors(manifest_diagnostics_));
  }
}

/// Returns whether anything is newly watched.
bool ProjectWatcher::look() {
  const auto [project, diagnostics, problems] = project_.refresh();
  if (diagnostics != manifest_diagnostics_) {
    manifest_diagnostics_ = diagnostics;
    for (const engine::Problem& each : problems) log_.report(each);
    if (has_errors(diagnostics)) log_.warn("manifest", "the last good manifest stays in force");
  }

  WatchList list{.root = project->root, .files = {project_.identity()}};
  for (const Path& folder : project->globbed_folders) list.folders.insert(project->resolve(folder));
  for (const config::InputFile& each : project->inputs) list.files.insert(each.path);
  for (const config::InputFile& each : project->stage_sources) list.files.insert(each.path);
  engine::DependencyChecker checker(project->root);
  awaits_probe_ = false;
  for (const config::Shader& shader : project->shaders) {
    engine::Dependencies dependencies = table_.dependencies_of(shader.id());
    // A result from an unidentified compiler stays valid until its version command prints something else. No
    // file event reports that, so the command is polled.
    awaits_probe_ |= !std::exchange(dependencies.is_complete, true) && !dependencies.commands.empty();
    if (!checker.is_current(dependencies)) table_.invalidate(shader.id());
    list.files.insert(project->resolve(shader.source));
    for (const engine::FileDependency& file : dependencies.files)
      list.files.insert(project->root / file.path);
  }
  if (polls_by_choice_) return false;
  const Result<bool> watches_more = watcher_.watch(list);
  if (!watches_more && !polls_)
    log_.warn("polling", watches_more.error().message + "; polling for changes instead");
  polls_ = !watches_more;
  return watches_more.value_or(false);
}

void ProjectWatcher::wait(bool has_timeout) {
  watcher_.wait(has_timeout     ? std::optional(polling_interval)
                : awaits_probe_ ? std::optional(probe_interval)
                                : std::nullopt);
  const Clock::time_point deadline = Clock::now() + max_debounce_time;
  for (Clock::time_point quiet = Clock::now() + debounce_time;
       !is_stopping_ && Clock::now() < std::min(quiet, deadline);) {
    if (watcher_.wait(std::chrono::ceil<std::chrono::milliseconds>(quiet - Clock::now())))
      quiet = Clock::now() + debounce_time;
  }
}

}  // namespace baker::daemon
