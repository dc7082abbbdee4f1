// Runs jobs in other processes, so that a crash or a hang in the compiler costs one job.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "baker/engine/scheduler.hpp"
#include "baker/engine/trace.hpp"
#include "compiler/job.hpp"
#include "support/worker_process.hpp"

namespace baker::engine {

/// A job that passes one of these fails, and its worker is replaced.
struct JobLimits {
  std::chrono::milliseconds time = std::chrono::minutes(2);
  uint64_t memory_bytes = uint64_t{4} << 30;

  /// The defaults, but for those that flags give.
  static JobLimits chosen(std::optional<uint32_t> seconds, std::optional<uint32_t> mebibytes);
};

enum class ServerStart : bool {
  new_process,
  /// Some milliseconds sooner, but each worker holds a copy of the caller's memory. It is for a small caller
  /// that has few jobs.
  fork_if_safe,
};

/// The other jobs are quick, and further jobs wait for them.
inline bool may_run_remotely(const Job& job) {
  return runs_front_end(job) || std::holds_alternative<TranslateJob>(job);
}

/// Workers on other machines, such as a farm's. They get compiles and translations. Any thread may call them.
class RemoteWorkers {
 public:
  virtual ~RemoteWorkers() = default;
  /// Asked first. True takes the job away for later, and leaves its permutations unfinished.
  virtual bool postpones(const Job& job) = 0;
  /// False leaves the job to the local workers.
  virtual bool run(const Job& job, Result<JobResult>& result) = 0;
};

/// The error says that the worker crashed, or that none could be started.
using JobOutcome = std::expected<JobResult, Diagnostic>;

/// No process starts before the first job. There are then as many workers as threads that call at once.
/// glslang's tables are built once for each dialect, in the fork server if there is one, when a job first
/// needs them. The program's `main` must start with `serve_if_worker`.
class Workers {
 public:
  Workers(const JobLimits& limits, ServerStart server_start, RemoteWorkers* remote, Trace* trace)
      : limits_(limits), server_start_(server_start), remote_(remote), trace_(trace) {}

  bool postpones(const Job& job);
  JobOutcome run(const Job& job, const Scheduler& scheduler);

  /// Leaves an idle worker that is ready for jobs like this one.
  void warm_up(const Job& like, Priority priority);

  uint64_t front_end_runs() const { return front_end_runs_; }
  /// How many of those `auto` left to glslang.
  uint64_t fall_backs() const { return fall_backs_; }
  uint64_t translations() const { return translations_; }

 private:
  struct Worker {
    std::unique_ptr<WorkerProcess> process;
    bool low_priority = false;
    size_t dialects = 0;      ///< How many of `dialects_` it was forked with.
    bool has_tables = false;  ///< For the job that it was acquired for.
  };

  /// `if_built` gives a worker with glslang's tables only if the server has them already.
  enum class Tables : bool { if_built, required };

  static Tables tables_for(const Job& job);
  JobOutcome run_locally(const Job& job, const Scheduler& scheduler);
  Result<Worker> acquire(const Job& job, Tables tables, Priority priority);
  Result<Worker> find_or_start(const Job& job, Tables tables, Priority priority,
                               std::unique_lock<std::mutex>& lock);
  void release(Worker worker);
  void add_to_trace(const CompileTimes& times) const;

  const JobLimits limits_;
  const ServerStart server_start_;
  RemoteWorkers* const remote_;
  Trace* const trace_;
  std::atomic<uint64_t> front_end_runs_ = 0;
  std::atomic<uint64_t> fall_backs_ = 0;
  std::atomic<uint64_t> translations_ = 0;
  /// Taken before `mutex_` by jobs that need glslang's tables, so that only they wait while those are built.
  std::mutex tables_mutex_;
  std::mutex mutex_;
  std::shared_ptr<WorkerFactory> server_;
  /// What the server has built glslang's tables for, numbered from 1 in the order in which it did.
  std::map<std::string, size_t> dialects_;
  std::vector<Worker> idle_;
};

/// Workers are this same program, started again. In one of them, this does the work and never returns.
void serve_if_worker(int count, char** arguments);

}  // namespace baker::engine
