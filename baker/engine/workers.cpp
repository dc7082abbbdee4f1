#include "baker/engine/workers.hpp"

#include <algorithm>

#include "baker/engine/worker_heap.hpp"
#include "support/serialize.hpp"

namespace baker::engine {
namespace {

constexpr const char* worker_argument = "--worker";

/// Jobs of one dialect share glslang's tables of built-ins. Telling two apart that are the same, or the
/// reverse, costs only time.
std::string dialect_of(const Job& job) {
  const std::string& code = job.source.code;
  const size_t start = std::min(code.find("#version"), code.size());
  return serialize(job.options.target, job.options.language, job.options.front.version,
                   code.substr(start, code.find('\n', start) - start));
}

}  // namespace

void serve_if_worker(int count, char** arguments) {
  if (count != 2 || std::string_view(arguments[1]) != worker_argument) return;
  serve_forks([](std::string_view job) { baker::warm_up(deserialize<Job>(job).value()); },
              [](std::string_view job) {
                use_worker_heap();
                return serialize(run_job(deserialize<Job>(job).value()));
              });
}

Result<JobResult> Workers::run(const Job& job, Priority priority, const std::function<bool()>& cancelled) {
  ++jobs_run_;
  if (Result<JobResult> result; others_ != nullptr && others_->run(job, result)) return result;
  Result<Worker> worker = acquire(job, priority);
  const Result<std::string> reply =
      worker ? worker->process->call(serialize(job), limits_.time, cancelled) : failure_of(worker);
  if (!reply) return fail("the compiler {}", reply.error().message);
  release(std::move(*worker));
  Result<JobResult> result = deserialize<JobResult>(*reply);
  if (result && trace_ != nullptr) trace_inside(*result);
  return result;
}

void Workers::warm_up(const Job& like, Priority priority) {
  if (others_ != nullptr) return;
  if (Result<Worker> worker = acquire(like, priority)) release(std::move(*worker));
}

Result<Workers::Worker> Workers::acquire(const Job& job, Priority priority) {
  const std::scoped_lock lock(mutex_);
  const bool had_server = server_ != nullptr;
  const auto attempt = [&] {
    Result<Worker> worker = find_or_fork(job, priority);
    if (!worker) {
      idle_.clear();
      dialects_.clear();
      server_.reset();
    }
    return worker;
  };
  Result<Worker> worker = attempt();
  // A server that was killed since the last job is no fault of this one.
  return !worker && had_server ? attempt() : std::move(worker);
}

Result<Workers::Worker> Workers::find_or_fork(const Job& job, Priority priority) {
  if (!server_) {
    Result<std::shared_ptr<ForkServer>> started = ForkServer::start(worker_argument);
    if (!started) return failure_of(started);
    server_ = *started;
  }
  const auto [dialect, is_new] = dialects_.try_emplace(dialect_of(job), dialects_.size() + 1);
  if (is_new) {
    const Span span(trace_, "warm up");
    if (const Result<void> done = server_->prepare(serialize(job)); !done) return failure_of(done);
  }
  const bool low_priority = priority == Priority::background;
  // Forking anew takes a millisecond, and warming an old worker a hundred.
  for (size_t at = idle_.size(); at-- > 0;) {
    if (idle_[at].low_priority != low_priority) continue;
    Worker worker = std::move(idle_[at]);
    idle_.erase(idle_.begin() + static_cast<ptrdiff_t>(at));
    if (worker.dialects >= dialect->second && worker.process->is_alive()) return worker;
  }
  Result<std::unique_ptr<WorkerProcess>> process = server_->fork({low_priority, limits_.memory_bytes});
  if (!process) return failure_of(process);
  return Worker{std::move(*process), low_priority, dialects_.size()};
}

void Workers::release(Worker worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

/// A worker reports only how long each part took, so the slices are laid end to end.
void Workers::trace_inside(const JobResult& result) const {
  const auto ticks = [](double seconds) {
    return std::chrono::duration_cast<Trace::Clock::duration>(std::chrono::duration<double>(seconds));
  };
  const Trace::Clock::time_point end = Trace::Clock::now();
  const Trace::Clock::time_point middle = end - ticks(result.back_end_seconds);
  trace_->add("front end", {}, middle - ticks(result.front_end_seconds), middle);
  const Trace::Clock::time_point optimized = middle + ticks(result.pass_seconds);
  trace_->add("passes", {}, middle, optimized);
  trace_->add("read, write, validate", {}, optimized, end);
}

}  // namespace baker::engine
