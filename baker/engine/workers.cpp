#include "baker/engine/workers.hpp"

#include <algorithm>
#include <utility>

#include "baker/engine/worker_heap.hpp"
#include "support/cpu_time.hpp"
#include "support/file_stamp.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::engine {
namespace {

constexpr const char* worker_argument = "--worker";

/// The answer to it is a `std::optional<JobResult>`, which is empty if the job needs tables that it lacks.
struct WorkOrder {
  bool has_tables = false;
  Job job;
};

std::string work(std::string_view request) {
  use_worker_heap();
  const WorkOrder order = deserialize<WorkOrder>(request).value();
  if (may_load_dxc(order.job)) leave_worker_heap();
  std::optional<JobResult> result;
  const double seconds =
      cpu_seconds_of([&] { result = order.has_tables ? run_job(order.job) : run_job_natively(order.job); });
  if (result) result->cpu_seconds = seconds;
  return serialize(result);
}

WorkerTasks worker_tasks() {
  return {.prepare = [](std::string_view job) { warm_up(deserialize<Job>(job).value()); }, .work = work};
}

/// Another build in the place of this one would put its results under this one's keys.
bool is_program_replaced() {
  static const std::optional<FileId> at_start = id_of(own_program());
  return id_of(own_program()) != at_start;
}

std::unexpected<Diagnostic> failure(DiagnosticKind kind, std::string message) {
  return std::unexpected(Diagnostic{.message = std::move(message), .kind = kind});
}

}  // namespace

JobLimits JobLimits::chosen(std::optional<uint32_t> seconds, std::optional<uint32_t> mebibytes) {
  JobLimits limits;
  if (seconds) limits.time = std::chrono::seconds(*seconds);
  if (mebibytes) limits.memory_bytes = uint64_t{*mebibytes} << 20;
  return limits;
}

void serve_if_worker(int count, char** arguments) {
  if (count == 2 && std::string_view(arguments[1]) == worker_argument) serve_as_worker(worker_tasks());
  is_program_replaced();  // The first call notes which file it is.
}

bool Workers::postpones(const Job& job) {
  return remote_ != nullptr && may_run_remotely(job) && remote_->postpones(job);
}

JobOutcome Workers::run(const Job& job, const Scheduler& scheduler) {
  if (!may_run_remotely(job)) return run_locally(job, scheduler);
  ++(runs_front_end(job) ? front_end_runs_ : translations_);
  JobOutcome outcome;
  if (Result<JobResult> result; remote_ != nullptr && remote_->run(job, result)) {
    outcome =
        result ? JobOutcome(std::move(*result)) : failure(DiagnosticKind::crash, result.error().message);
  } else {
    outcome = run_locally(job, scheduler);
    if (trace_ != nullptr && outcome && runs_front_end(job)) add_to_trace(outcome->times);
  }
  if (outcome && outcome->fell_back()) ++fall_backs_;
  return outcome;
}

Workers::Tables Workers::tables_for(const Job& job) {
  return tries_native_front_end(job) ? Tables::if_built : Tables::required;
}

JobOutcome Workers::run_locally(const Job& job, const Scheduler& scheduler) {
  Tables tables = tables_for(job);
  for (bool is_retry = false;;) {
    Result<Worker> worker = acquire(job, tables, scheduler.priority());
    if (!worker) return failure(DiagnosticKind::environment, "the compiler " + worker.error().message);
    const Result<std::string> reply = worker->process->call(serialize(worker->has_tables, job), limits_.time,
                                                            [&] { return scheduler.is_cancelled(); });
    // A worker ends with its server, whatever the job was.
    if (!reply && !std::exchange(is_retry, true) && !scheduler.is_cancelled() &&
        worker->process->has_lost_its_server())
      continue;
    if (!reply) return failure(DiagnosticKind::crash, "the compiler " + reply.error().message);
    release(std::move(*worker));
    Result<std::optional<JobResult>> result = deserialize<std::optional<JobResult>>(*reply);
    if (!result) return failure(DiagnosticKind::crash, result.error().message);
    if (*result) return std::move(**result);
    tables = Tables::required;
  }
}

void Workers::warm_up(const Job& like, Priority priority) {
  if (remote_ != nullptr) return;
  if (Result<Worker> worker = acquire(like, tables_for(like), priority)) release(std::move(*worker));
}

Result<Workers::Worker> Workers::acquire(const Job& job, Tables tables, Priority priority) {
  std::unique_lock tables_lock(tables_mutex_, std::defer_lock);
  if (tables == Tables::required) tables_lock.lock();
  std::unique_lock lock(mutex_);
  const bool had_server = server_ != nullptr;
  const auto attempt = [&] {
    Result<Worker> worker = find_or_start(job, tables, priority, lock);
    if (!worker) {
      idle_.clear();
      dialects_.clear();
      server_.reset();
    }
    return worker;
  };
  Result<Worker> worker = attempt();
  // A server that was killed since the last job is not this job's failure.
  return !worker && had_server ? attempt() : std::move(worker);
}

Result<Workers::Worker> Workers::find_or_start(const Job& job, Tables tables, Priority priority,
                                               std::unique_lock<std::mutex>& lock) {
  if (!server_ && server_start_ == ServerStart::fork_if_safe)
    server_ = WorkerFactory::fork_from_caller(worker_tasks());
  if (!server_) {
    Result<std::shared_ptr<WorkerFactory>> started = WorkerFactory::start(worker_argument);
    if (!started) return failure_of(started);
    server_ = *started;
  }
  // Without a fork server, each worker builds the tables that it needs.
  const std::string name = WorkerFactory::has_fork_server ? dialect_of(job) : "";
  auto dialect = dialects_.find(name);
  if (dialect == dialects_.end() && tables == Tables::required && !name.empty()) {
    const Span span(trace_, "warm up");
    const std::shared_ptr<WorkerFactory> server = server_;
    lock.unlock();
    const Result<void> done = server->prepare(serialize(job));
    lock.lock();
    if (server != server_) return find_or_start(job, tables, priority, lock);  // Another job has replaced it.
    if (!done) return failure_of(done);
    dialect = dialects_.emplace(name, dialects_.size() + 1).first;
  }
  const size_t min_dialects = dialect != dialects_.end() ? dialect->second : 0;
  const bool has_tables = name.empty() || dialect != dialects_.end();
  const bool low_priority = priority == Priority::background;
  // Forking anew takes a millisecond, and warming an old worker a hundred.
  for (size_t at = idle_.size(); at-- > 0;) {
    if (idle_[at].low_priority != low_priority) continue;
    Worker worker = std::move(idle_[at]);
    idle_.erase(idle_.begin() + static_cast<ptrdiff_t>(at));
    worker.has_tables = has_tables;
    if (worker.dialects >= min_dialects && worker.process->is_alive()) return worker;
  }
  if (is_program_replaced()) return fail("could not be started: baker has been replaced; start it again");
  Result<std::unique_ptr<WorkerProcess>> process =
      server_->start_worker({low_priority, limits_.memory_bytes});
  if (!process) return failure_of(process);
  return Worker{std::move(*process), low_priority, dialects_.size(), has_tables};
}

void Workers::release(Worker worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

/// A worker reports only how long each part took, so the slices are laid end to end.
void Workers::add_to_trace(const CompileTimes& times) const {
  const auto ticks = [](double seconds) {
    return std::chrono::duration_cast<Trace::Clock::duration>(std::chrono::duration<double>(seconds));
  };
  const Trace::Clock::time_point end = Trace::Clock::now();
  const Trace::Clock::time_point middle = end - ticks(times.back_end);
  trace_->add("front end", {}, middle - ticks(times.front_end), middle);
  const Trace::Clock::time_point optimized = middle + ticks(times.passes);
  trace_->add("passes", {}, middle, optimized);
  trace_->add("read, write, validate", {}, optimized, end);
}

}  // namespace baker::engine
