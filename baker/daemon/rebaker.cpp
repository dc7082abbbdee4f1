#include "baker/daemon/rebaker.hpp"

#include <algorithm>

namespace baker::daemon {
namespace {

using Clock = std::chrono::steady_clock;

/// A save is several events and a checkout thousands, so a bake starts after a quiet moment.
constexpr std::chrono::milliseconds quiet_time(50);
constexpr std::chrono::seconds longest_delay(1);
constexpr std::chrono::seconds polling_interval(1);

}  // namespace

Rebaker::Rebaker(LiveProject& project, engine::Engine& engine, Log log)
    : project_(project),
      engine_(engine),
      log_(std::move(log)),
      watching_([this] {
        while (watcher_.wait()) look_again();
      }),
      baking_([this] { run(); }) {}

Rebaker::~Rebaker() {
  stopping_ = true;
  look_again();
  watcher_.stop();
  watching_.join();
  baking_.join();
}

BakeStatus Rebaker::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void Rebaker::look_again() {
  const std::lock_guard lock(mutex_);
  must_look_ = true;
  changed_.notify_one();
}

void Rebaker::run() {
  const ProjectPointer first = project_.current().project;
  watch_inputs(*first);
  engine_.warm_up(*first);
  while (!stopping_) {
    const LiveProject::Snapshot now = project_.current();
    report_manifest(now.diagnostics);
    bake(now.project, select_outdated(now.project));
    // What was not watched until now may have changed unseen.
    if (watch_inputs(*now.project) && !must_look_) continue;
    // A broken manifest may be mended by a file that it names, which nothing watches.
    sleep(watching_failed_ || has_errors(now.diagnostics));
  }
}

void Rebaker::report_manifest(const std::vector<Diagnostic>& diagnostics) {
  if (diagnostics == manifest_diagnostics_) return;
  manifest_diagnostics_ = diagnostics;
  for (const Diagnostic& each : diagnostics) log_(to_string(each));
  if (has_errors(diagnostics)) log_("baker: the last good manifest stays in force");
}

std::vector<engine::Selection> Rebaker::select_outdated(const ProjectPointer& project) {
  engine::ProjectFiles files(project->root);
  const auto is_unchanged = [&](engine::KnownFile& file) { return files.is_unchanged(file); };
  std::erase_if(baked_, [&](const auto& each) { return !project->find_shader(each.first); });
  std::vector<engine::Selection> selections;
  for (const config::Shader& shader : project->shaders) {
    // An outdated record stays until a bake finishes, so that its inputs stay watched.
    BakedShader& baked = baked_[shader.name];
    if (baked.project == project && std::ranges::all_of(baked.inputs, is_unchanged)) continue;
    Result<std::vector<config::Permutation>> permutations = config::enumerate(shader);
    if (permutations) {
      selections.push_back({&shader, std::move(*permutations)});
      continue;
    }
    const Diagnostic too_many{Severity::warning, project->manifest, shader.place.line, shader.place.column,
                              permutations.error().message + "; until then it is baked only on request"};
    log_(to_string(too_many));
    baked = {.project = project, .problems = {{too_many}}};
  }
  return selections;
}

void Rebaker::bake(const ProjectPointer& project, const std::vector<engine::Selection>& selections) {
  if (selections.empty()) return;
  const auto progress = [this](uint64_t done, uint64_t total) {
    const std::lock_guard lock(mutex_);
    status_.baking = true;
    status_.done = done;
    status_.total = total;
  };
  progress(0, 0);
  const Clock::time_point start = Clock::now();
  engine::Report report = engine_.bake(*project, selections,
                                       {.priority = engine::Priority::background,
                                        .cancelled = [this] { return must_look_ || stopping_; },
                                        .progress = progress});
  std::vector<engine::Problem> problems;
  for (size_t at = 0; at < selections.size(); ++at) {
    engine::ShaderReport& shader = report.shaders[at];
    const auto count = [&](engine::Origin origin) -> uint64_t {
      return std::ranges::count(shader.outcomes, origin, &engine::Outcome::origin);
    };
    if (count(engine::Origin::unfinished) != 0) continue;
    for (const Diagnostic& warning : shader.axis_warnings) shader.problems.push_back({warning});
    problems.insert(problems.end(), shader.problems.begin(), shader.problems.end());
    baked_[selections[at].shader->name] = {project, std::move(shader.inputs), std::move(shader.problems),
                                           shader.outcomes.size(), count(engine::Origin::failed)};
  }
  for (const engine::Problem& problem : engine::merge_problems(std::move(problems))) log_(to_string(problem));
  const engine::Counts& counts = report.counts;
  if (!report.cancelled) {
    log_(fmt::format("baker: {} permutations, {} compiled, {} failed, in {:.2f} s", counts.permutations,
                     counts.compiled, counts.failed,
                     std::chrono::duration<double>(Clock::now() - start).count()));
  }
  const std::lock_guard lock(mutex_);
  status_.compiled += counts.compiled;
}

void Rebaker::publish() {
  BakeStatus totals;
  for (const auto& [name, shader] : baked_) {
    totals.permutations += shader.permutations;
    totals.failed += shader.failed;
    totals.problems.insert(totals.problems.end(), shader.problems.begin(), shader.problems.end());
  }
  const std::lock_guard lock(mutex_);
  status_.baking = false;
  status_.permutations = totals.permutations;
  status_.failed = totals.failed;
  status_.problems = engine::merge_problems(std::move(totals.problems));
}

/// Returns whether anything is newly watched.
bool Rebaker::watch_inputs(const config::Project& project) {
  WatchList list{.files = {project.manifest}};
  for (const std::string& folder : project.globbed_folders) list.folders.insert(project.resolve(folder));
  for (const config::Shader& shader : project.shaders) {
    list.files.insert(project.resolve(shader.source));
    for (const engine::KnownFile& file : baked_[shader.name].inputs)
      list.files.insert(project.resolve(file.path));
  }
  const Result<bool> grew = watcher_.watch(list);
  if (!grew && !watching_failed_) {
    log_(fmt::format("baker: warning: {}; looking for changes once a second", grew.error().message));
  }
  watching_failed_ = !grew;
  return grew.value_or(false);
}

void Rebaker::sleep(bool polling) {
  if (!must_look_) publish();
  std::unique_lock lock(mutex_);
  const auto is_woken = [this] { return must_look_ || stopping_; };
  if (polling) {
    changed_.wait_for(lock, polling_interval, is_woken);
  } else {
    changed_.wait(lock, is_woken);
  }
  const Clock::time_point deadline = Clock::now() + longest_delay;
  while (must_look_.exchange(false) && !stopping_ && Clock::now() < deadline) {
    changed_.wait_for(lock, quiet_time, is_woken);
  }
}

}  // namespace baker::daemon
