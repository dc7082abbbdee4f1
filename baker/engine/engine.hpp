// The one way from a shader to its artifacts. `bake`, `check`, `serve`, `glslc` and the farm all go through
// it, so they give the same bytes.
#pragma once

#include "baker/engine/batch.hpp"
#include "baker/engine/problems.hpp"
#include "baker/engine/project_files.hpp"
#include "baker/engine/shards.hpp"
#include "compiler/source/preprocessor.hpp"
#include "config/permutations.hpp"

namespace baker::engine {

struct EngineOptions {
  ResultStore store;
  unsigned threads = 1;  ///< For each call.
  bool strict = false;   ///< A module that was left unoptimized is a failure.
  JobLimits job_limits;
  Trace* trace = nullptr;
  RemoteWorkers* remote_workers = nullptr;
  ServerStart server_start = ServerStart::new_process;
};

/// Some permutations of one shader.
struct Selection {
  const config::Shader* shader = nullptr;
  std::vector<config::Permutation> permutations;
};

/// Every permutation of the named shaders for the named backends, in the manifest's order. An empty list
/// stands for all.
Result<std::vector<Selection>> select_shaders(const config::Project& project,
                                              const std::vector<std::string>& names = {},
                                              const std::vector<std::string>& backends = {});

/// A permutation among the selections of a bake.
struct Position {
  size_t selection = 0;
  size_t permutation = 0;
};

/// Follows a bake as it goes. The calls about permutations come from any thread.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void started(uint64_t /*permutations*/) {}
  /// Called for every selection before any permutation finishes.
  virtual void planned(size_t /*selection*/, const Dependencies& /*dependencies*/) {}
  /// Whether the artifact's bytes are needed. If not, they are not read from the cache.
  virtual bool wants(Position /*position*/, const ArtifactRef& /*artifact*/) { return false; }
  /// `wanted` has the artifacts that some observer said yes to.
  virtual void finished(Position position, const Outcome& outcome, std::span<const Artifact> wanted) = 0;
};

enum class Goal : uint8_t {
  build,
  check,    ///< Also compile the functions that pruning would drop.
  look_up,  ///< Run no job.
};

struct Control {
  Goal goal = Goal::build;
  const Scheduler* scheduler = nullptr;
  std::vector<Observer*> observers;
  std::optional<Shard> shard;
  bool links = true;  ///< Otherwise linked groups are baked like any other.
};

struct ShaderReport {
  std::vector<Outcome> outcomes;  ///< In the order of the selection.
  std::vector<Problem> problems;
  /// Where the manifest and the source disagree. They hold only when the selection was the whole shader.
  std::vector<Problem> source_warnings;
  Dependencies dependencies;
};

struct Report {
  std::vector<ShaderReport> shaders;  ///< In the order of the selections.
  Counts counts;
  bool cancelled = false;

  /// Of all the shaders, each once, with the source warnings.
  std::vector<Problem> problems() const;
};

/// One permutation with its bytes.
struct Single {
  Outcome outcome;
  std::vector<Artifact> artifacts;
  Dependencies dependencies;
};

/// A file outside any project, for `baker glslc`. Its messages are glslang's own, with no annotations.
struct LooseSource {
  SourceRequest request;
  CompileOptions options;
  Specialization specialization;
  bool strict = false;
};

/// Any number of threads may call it at once. Each call reads the files afresh; the workers stay warm.
class Engine {
 public:
  explicit Engine(const EngineOptions& options)
      : options_(options),
        workers_(options.job_limits, options.server_start, options.remote_workers, options.trace) {}

  Report bake(const config::Project& project, const std::vector<Selection>& selections,
              const Control& control = {});
  Single bake_one(const config::Project& project, const config::Shader& shader,
                  const config::Permutation& permutation, Control control = {});

  /// The result has the code alone, and no dependencies: the summary of the request has them. It takes a
  /// store, because a daemon compiles for callers that have caches of their own.
  Single compile(Preprocessor& preprocessor, const LooseSource& source, const ResultStore& store,
                 const Scheduler& scheduler);
  /// For a `Preprocessor`. It asks a worker, and keeps the answers in the store's cache.
  MacroProber macro_prober(const ResultStore& store);

  /// Has a worker ready for each of the project's shaders, so that the first edit does not wait for one.
  void warm_up(const config::Project& project, const Scheduler& scheduler);

  const ResultStore& store() const { return options_.store; }
  /// Of all calls so far.
  uint64_t front_end_runs() const { return workers_.front_end_runs(); }
  uint64_t fall_backs() const { return workers_.fall_backs(); }
  uint64_t translations() const { return workers_.translations(); }

 private:
  const EngineOptions options_;
  Workers workers_;
  RunningJobs running_;
};

}  // namespace baker::engine
