// Keeps the cache warm: in the background, bakes each shader whose inputs have changed. Requests never
// rely on it, so an event that is lost or late costs only time.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "baker/daemon/live_project.hpp"
#include "baker/engine/engine.hpp"
#include "support/watcher.hpp"

namespace baker::daemon {

struct BakeStatus {
  bool baking = true;
  uint64_t done = 0;  ///< Of the bake that runs or ran last, like `total`.
  uint64_t total = 0;
  uint64_t compiled = 0;      ///< Runs of the front end in the background, since the start.
  uint64_t permutations = 0;  ///< Of the whole project, as last baked, like the rest.
  uint64_t failed = 0;
  std::vector<engine::Problem> problems;
};

class Rebaker {
 public:
  /// Gets one message at a time, without a final newline.
  using Log = std::function<void(const std::string&)>;

  /// Starts at once. `project` must have been good.
  Rebaker(LiveProject& project, engine::Engine& engine, Log log);
  /// Drops the jobs that have not started.
  ~Rebaker();

  BakeStatus status() const;

 private:
  struct BakedShader {
    std::shared_ptr<const config::Project> project;
    std::vector<engine::KnownFile> inputs;
    std::vector<engine::Problem> problems;
    uint64_t permutations = 0;
    uint64_t failed = 0;
  };
  using ProjectPointer = std::shared_ptr<const config::Project>;

  void look_again();
  void run();
  void report_manifest(const std::vector<Diagnostic>& diagnostics);
  std::vector<engine::Selection> select_outdated(const ProjectPointer& project);
  void bake(const ProjectPointer& project, const std::vector<engine::Selection>& selections);
  void publish();
  bool watch_inputs(const config::Project& project);
  void sleep(bool polling);

  LiveProject& project_;
  engine::Engine& engine_;
  const Log log_;
  Watcher watcher_;

  // Only the baking thread uses these.
  std::map<std::string, BakedShader> baked_;
  std::vector<Diagnostic> manifest_diagnostics_;
  bool watching_failed_ = false;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  BakeStatus status_;
  std::atomic<bool> must_look_ = false;
  std::atomic<bool> stopping_ = false;

  std::thread watching_;
  std::thread baking_;
};

}  // namespace baker::daemon
