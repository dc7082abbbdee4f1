// Slurm, through its own commands.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/result.hpp"

namespace baker::farm {

struct ArrayRequest {
  size_t tasks = 1;
  std::string folder;  ///< Where they run, and leave their logs.
  std::vector<std::string> command;
  std::vector<std::string> excluded_nodes;
  std::vector<std::string> more_flags;  ///< The user's, for sbatch.
};

/// What is left of it is cancelled with the object.
class JobArray {
 public:
  static Result<JobArray> submit(const ArrayRequest& request);
  JobArray(JobArray&& other) noexcept : id_(std::exchange(other.id_, {})) {}
  ~JobArray();

  const std::string& id() const { return id_; }
  /// Whether no task waits or runs. A controller that does not answer counts as no.
  bool has_ended() const;

 private:
  explicit JobArray(std::string id) : id_(std::move(id)) {}

  std::string id_;
};

}  // namespace baker::farm
