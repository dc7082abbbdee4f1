#include "baker/daemon/lookout.hpp"

#include <algorithm>

namespace baker::daemon {
namespace {

using Clock = std::chrono::steady_clock;

/// A save is several events and a checkout thousands, so the look comes after a quiet moment.
constexpr std::chrono::milliseconds quiet_time(10);
constexpr std::chrono::seconds longest_delay(1);
constexpr std::chrono::milliseconds polling_interval(500);

}  // namespace

Lookout::Lookout(LiveProject& project, Board& board, const Log& log, bool polls)
    : project_(project), board_(board), log_(log), polls_by_choice_(polls), polls_(polls), thread_([this] {
        run();
      }) {}

Lookout::~Lookout() {
  stopping_ = true;
  look_again();
  thread_.join();
}

void Lookout::run() {
  while (!stopping_) {
    // What was not watched until now may have changed unseen.
    if (!look()) wait();
  }
}

/// Returns whether anything is newly watched.
bool Lookout::look() {
  const LiveProject::Snapshot now = project_.current();
  if (now.diagnostics != manifest_diagnostics_) {
    manifest_diagnostics_ = now.diagnostics;
    for (const Diagnostic& each : now.diagnostics) log_.report({each});
    if (has_errors(now.diagnostics)) log_.warn("manifest", "the last good manifest stays in force");
  }

  engine::ProjectFiles files(now.project->root);
  const auto is_unchanged = [&](engine::KnownFile& file) {
    return files.is_unchanged(file) || (!file.fingerprint && !files.read(file.path));  // Still unreadable.
  };
  auto inputs = board_.inputs();
  for (auto& [shader, known] : inputs) {
    if (!std::ranges::all_of(known, is_unchanged)) board_.outdate(shader);
  }
  return !polls_by_choice_ && watch(*now.project, inputs);
}

bool Lookout::watch(const config::Project& project,
                    const std::map<std::string, std::vector<engine::KnownFile>>& inputs) {
  WatchList list{.files = {project_.identity()}};
  for (const std::string& folder : project.globbed_folders) list.folders.insert(project.resolve(folder));
  for (const config::Shader& shader : project.shaders) list.files.insert(project.resolve(shader.source));
  for (const auto& [shader, known] : inputs) {
    for (const engine::KnownFile& file : known) list.files.insert(project.resolve(file.path));
  }
  const Result<bool> grew = watcher_.watch(list);
  if (!grew && !polls_) log_.warn("polling", grew.error().message + "; polling for changes instead");
  polls_ = !grew;
  return grew.value_or(false);
}

void Lookout::wait() {
  // A broken manifest may be mended by a file that it names, which nothing watches.
  const bool polls = polls_ || has_errors(manifest_diagnostics_);
  watcher_.wait(polls ? std::optional(polling_interval) : std::nullopt);
  const Clock::time_point deadline = Clock::now() + longest_delay;
  for (Clock::time_point quiet = Clock::now() + quiet_time;
       !stopping_ && Clock::now() < std::min(quiet, deadline);) {
    if (watcher_.wait(std::chrono::ceil<std::chrono::milliseconds>(quiet - Clock::now())))
      quiet = Clock::now() + quiet_time;
  }
}

}  // namespace baker::daemon
