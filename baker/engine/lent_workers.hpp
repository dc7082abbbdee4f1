// A daemon lends its warm workers to the same user's other processes, over a Unix socket. The socket is
// named after the compiler's identity, so a job goes only to a daemon that makes the same bytes.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "baker/engine/engine.hpp"
#include "support/descriptor.hpp"

namespace baker::engine {

/// Runs the jobs that arrive, `threads` at a time, for as long as it lives.
class WorkerLender {
 public:
  static Result<std::unique_ptr<WorkerLender>> start(Engine& engine, unsigned threads);
  WorkerLender(Engine& engine, unsigned threads, Descriptor listener, std::string path);
  ~WorkerLender();

 private:
  void serve(const Descriptor& client);

  Engine& engine_;
  Descriptor listener_;
  std::string path_;
  std::atomic<bool> stopping_ = false;
  std::vector<std::jthread> threads_;
};

/// Takes a job whenever some daemon answers for it.
class BorrowedWorkers : public OtherWorkers {
 public:
  bool run(const Job& job, Result<JobResult>& result) override;
};

}  // namespace baker::engine
