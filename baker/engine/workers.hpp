// Runs jobs in other processes, so that a crash or a hang in the compiler costs one job.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "baker/engine/engine.hpp"
#include "baker/engine/trace.hpp"
#include "compiler/job.hpp"
#include "support/fork_server.hpp"

namespace baker::engine {

/// No process starts before the first job. There are then as many workers as threads that call at once.
class Workers {
 public:
  Workers(const JobLimits& limits, OtherWorkers* others, Trace* trace)
      : limits_(limits), others_(others), trace_(trace) {}

  /// Fails when the worker died, or was ended because of `cancelled`; the next job gets a new one.
  Result<JobResult> run(const Job& job, Priority priority, const std::function<bool()>& cancelled);

  /// Leaves an idle worker that is ready for jobs like this one.
  void warm_up(const Job& like, Priority priority);

  uint64_t jobs_run() const { return jobs_run_; }

 private:
  struct Worker {
    std::unique_ptr<WorkerProcess> process;
    bool low_priority = false;
    size_t dialects = 0;  ///< How many of `dialects_` it was forked with.
  };

  Result<Worker> acquire(const Job& job, Priority priority);
  Result<Worker> find_or_fork(const Job& job, Priority priority);
  void release(Worker worker);
  void trace_inside(const JobResult& result) const;

  const JobLimits limits_;
  OtherWorkers* const others_;
  Trace* const trace_;
  std::atomic<uint64_t> jobs_run_ = 0;
  std::mutex mutex_;
  std::shared_ptr<ForkServer> server_;
  /// What the server has built glslang's tables for, numbered from 1 in the order in which it did.
  std::map<std::string, size_t> dialects_;
  std::vector<Worker> idle_;
};

}  // namespace baker::engine
