// Runs a bake's jobs on a Slurm cluster. A planning pass of the engine stages every job that has no result
// yet. Those run as a job array, and the next pass finds their results. Slurm schedules and requeues tasks.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "baker/engine/engine.hpp"
#include "baker/farm/staging.hpp"
#include "support/folder_lock.hpp"

namespace baker::farm {

struct FarmOptions {
  std::string staging;
  std::string bake;     ///< Tells this bake from others that use the same staging folder.
  std::string program;  ///< baker, as the nodes find it.
  std::vector<std::string> sbatch_flags;
  double shard_seconds = 10;
  size_t max_tasks = 1000;
  size_t max_running = 0;                             ///< 0 for no limit.
  std::optional<std::chrono::seconds> queue_timeout;  ///< See QueueDeadline.
  engine::JobLimits limits;
  std::function<void(const std::string& message)> say;
};

/// How the caller follows a farm's compiles.
struct Monitor {
  const engine::Scheduler& scheduler;
  std::function<void(uint64_t done, uint64_t total)> show_progress;
};

class Farm : public engine::RemoteWorkers {
 public:
  /// Waits for another farm of the same bake, and resumes from the results that an earlier one left.
  static Result<std::unique_ptr<Farm>> open(FarmOptions options);
  Farm(FarmOptions options, Path folder, std::unique_ptr<FolderLock> lock);
  ~Farm() override;

  /// Afterwards, each job that the engine needs for these shaders has its result in the cache or here.
  /// It stops early, without failing, once the scheduler is cancelled.
  Result<void> compile(engine::Engine& engine, const config::Project& project,
                       const std::vector<engine::Selection>& shaders, const Monitor& monitor);

  /// The jobs of each kind that the nodes ran in this run.
  uint64_t compiled() const { return compiled_; }
  uint64_t translated() const { return jobs_done_ - compiled_; }
  /// Once the bake is over, its results need not be kept for another run.
  void mark_finished() { is_finished_ = true; }

  bool postpones(const Job& job) override;
  bool run(const Job& job, Result<JobResult>& result) override;

 private:
  struct StagedShard {
    std::string name;
    size_t jobs = 0;
    size_t compiles = 0;  ///< The other jobs are translations.
  };

  void close_shard();
  Result<void> run_on_nodes(std::vector<StagedShard> shards, const Monitor& monitor);
  Result<void> run_array(std::vector<StagedShard>& open, uint64_t total, const Monitor& monitor);
  enum class Results : bool { fresh, resumed };
  bool index_results(const std::string& shard, Results kind = Results::fresh);
  bool exclude_refusing_nodes();

  const FarmOptions options_;
  const Staging staging_;
  std::unique_ptr<FolderLock> lock_;
  bool is_finished_ = false;
  uint64_t jobs_done_ = 0;
  uint64_t compiled_ = 0;
  std::vector<std::string> excluded_nodes_;

  std::mutex mutex_;
  bool is_planning_ = false;
  std::vector<Job> open_shard_;
  double open_shard_seconds_ = 0;
  std::vector<StagedShard> closed_shards_;
  std::optional<Error> staging_error_;
  /// For each job with a result, its shard and its position there.
  std::unordered_map<Hash, std::pair<std::string, size_t>> locations_;
  std::deque<std::pair<std::string, std::vector<StagedResult>>> loaded_;  ///< The shards that were read last.
};

}  // namespace baker::farm
