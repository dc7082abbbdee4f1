// The folder that the farm's nodes share with the machine that submits. It holds shards of jobs, and beside
// each its results once they are made. Files appear by renaming, so a task that runs twice does no harm.
#pragma once

#include <string>
#include <vector>

#include "compiler/job.hpp"
#include "support/path.hpp"

namespace baker::farm {

/// A job's result, or why its worker died.
struct StagedResult {
  Hash job;
  Result<JobResult> result;
};

Hash job_name(const Job& job);

/// A node whose toolchain differs from the submitter's, and how.
struct NodeRefusal {
  std::string node;
  std::string reason;
};

class Staging {
 public:
  explicit Staging(Path folder) : folder_(std::move(folder)) {}

  const Path& folder() const { return folder_; }

  Result<void> write_jobs(const std::string& shard, const std::vector<Job>& jobs) const;
  Result<std::vector<Job>> read_jobs(const std::string& shard) const;
  Result<void> write_results(const std::string& shard, const std::vector<StagedResult>& results) const;
  Result<std::vector<StagedResult>> read_results(const std::string& shard) const;
  bool has_results(const std::string& shard) const;
  std::vector<std::string> shards_with_results() const;

  /// The shards of one job array. Task i of n takes every n-th, from the i-th.
  Result<void> write_plan(const std::string& array, const std::vector<std::string>& shards) const;
  Result<std::vector<std::string>> read_plan(const std::string& array) const;

  /// A refusal is plain text, since another release of baker may have written it.
  Result<void> write_refusal(const NodeRefusal& refusal) const;
  std::vector<NodeRefusal> refusals() const;

  /// The end of the first task's log that is not empty.
  std::string sample_of_logs() const;

  /// Removes all but the results, which another run can use.
  void remove_unfinished() const;

 private:
  Path path_of(const std::string& name, const char* extension) const { return folder_ / (name + extension); }
  std::vector<std::string> names_with(const char* extension) const;

  Path folder_;
};

}  // namespace baker::farm
