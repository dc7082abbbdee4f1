#include "baker/farm/farm.hpp"

#include <algorithm>
#include <thread>

#include "baker/farm/queue_deadline.hpp"
#include "baker/farm/slurm.hpp"
#include "baker/farm/task.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"

namespace baker::farm {
namespace {

using Clock = std::chrono::steady_clock;

/// More passes follow the first because a job that fails is run again with its unpruned source, and one with
/// warnings is run again for each set of line numbers. Translations follow their compiles.
constexpr int max_passes = 5;
constexpr int max_empty_arrays = 3;
/// Jobs come back in nearly the order in which they went out.
constexpr size_t max_loaded_shards = 4;
constexpr std::chrono::milliseconds results_poll_interval(200);
constexpr std::chrono::seconds max_status_interval(15);

/// A rough estimate of a job's time on one core. bench/farm.py measures it.
double estimated_seconds(const CompileJob& job) {
  if (job.source.external) return 0.2;
  constexpr size_t bytes_per_token = 5;
  const size_t bytes = job.source.code.size() + job.source.tokens.tokens.size() * bytes_per_token;
  return 0.002 + 4e-7 * static_cast<double>(bytes * job.specializations.size());
}

double estimated_seconds(const TranslateJob& job) {
  return (job.dxc ? 0.1 : 0.001) + 2e-7 * static_cast<double>(job.inputs.front().bytes.size());
}

double estimated_seconds(const Job& job) {
  return runs_front_end(job) ? estimated_seconds(std::get<CompileJob>(job))
                             : estimated_seconds(std::get<TranslateJob>(job));
}

}  // namespace

Result<std::unique_ptr<Farm>> Farm::open(FarmOptions options) {
  const Path folder =
      absolute_path(options.staging) / ("baker-" + hash_bytes(options.bake + toolchain_name()).hex());
  if (folder.string().contains('%'))
    return fail("Slurm gives '%' in a path a meaning of its own; choose another staging folder");
  for (;;) {
    if (const Result<void> made = make_private_folder(folder); !made) return failure_of(made);
    Result<std::unique_ptr<FolderLock>> lock = FolderLock::acquire(folder);
    if (!lock) return failure_of(lock);
    // The farm that it waited for removes the folder when it is done.
    if (is_folder(folder)) return std::make_unique<Farm>(std::move(options), folder, std::move(*lock));
  }
}

Farm::Farm(FarmOptions options, Path folder, std::unique_ptr<FolderLock> lock)
    : options_(std::move(options)), staging_(std::move(folder)), lock_(std::move(lock)) {
  staging_.remove_unfinished();
  for (const std::string& shard : staging_.shards_with_results()) index_results(shard, Results::resumed);
}

Farm::~Farm() {
  staging_.remove_unfinished();
  if (is_finished_ || staging_.shards_with_results().empty()) remove_tree(staging_.folder());
}

bool Farm::postpones(const Job& job) {
  const Hash name = job_name(job);
  const std::scoped_lock lock(mutex_);
  if (!is_planning_ || locations_.contains(name)) return false;
  open_shard_.push_back(job);
  open_shard_seconds_ += estimated_seconds(job);
  if (open_shard_seconds_ >= options_.shard_seconds) close_shard();
  return true;
}

void Farm::close_shard() {
  if (open_shard_.empty()) return;
  const Result<std::string> name = random_token();
  const Result<void> written = name ? staging_.write_jobs(*name, open_shard_) : failure_of(name);
  const auto compiles = static_cast<size_t>(std::ranges::count_if(open_shard_, runs_front_end));
  if (written) closed_shards_.push_back({*name, open_shard_.size(), compiles});
  if (!written) staging_error_ = written.error();
  open_shard_.clear();
  open_shard_seconds_ = 0;
}

bool Farm::run(const Job& job, Result<JobResult>& result) {
  const Hash name = job_name(job);
  const std::scoped_lock lock(mutex_);
  const auto place = locations_.find(name);
  if (place == locations_.end()) return false;
  const auto& [shard, position] = place->second;
  auto loaded = std::ranges::find(loaded_, shard, &decltype(loaded_)::value_type::first);
  if (loaded == loaded_.end()) {
    if (loaded_.size() == max_loaded_shards) loaded_.pop_front();
    loaded = loaded_.emplace(loaded_.end(), shard,
                             staging_.read_results(shard).value_or(std::vector<StagedResult>()));
  }
  if (position >= loaded->second.size() || loaded->second[position].job != name) return false;
  result = loaded->second[position].result;
  return true;
}

bool Farm::index_results(const std::string& shard, Results kind) {
  const Result<std::vector<StagedResult>> results = staging_.read_results(shard);
  for (size_t at = 0; results && at < results->size(); ++at) {
    // A job that crashed or passed a limit gets another chance, perhaps with a higher one.
    if (kind == Results::fresh || (*results)[at].result) locations_[(*results)[at].job] = {shard, at};
  }
  return results.has_value();
}

Result<void> Farm::compile(engine::Engine& engine, const config::Project& project,
                           const std::vector<engine::Selection>& shaders, const Monitor& monitor) {
  for (int pass = 0; pass < max_passes; ++pass) {
    is_planning_ = true;
    engine.bake(project, shaders, {.scheduler = &monitor.scheduler});
    is_planning_ = false;
    close_shard();
    if (staging_error_) return std::unexpected(*staging_error_);
    if (closed_shards_.empty() || monitor.scheduler.is_cancelled()) break;
    if (Result<void> ran = run_on_nodes(std::exchange(closed_shards_, {}), monitor); !ran) return ran;
  }
  return {};
}

Result<void> Farm::run_on_nodes(std::vector<StagedShard> shards, const Monitor& monitor) {
  uint64_t total = jobs_done_;
  for (const StagedShard& shard : shards) total += shard.jobs;
  for (int empty_arrays = 0; !shards.empty() && !monitor.scheduler.is_cancelled();) {
    if (empty_arrays == max_empty_arrays)
      return fail("the farm's tasks end without results; one printed: {}", staging_.sample_of_logs());
    const size_t before = shards.size();
    if (Result<void> ran = run_array(shards, total, monitor); !ran) return ran;
    const bool has_excluded = exclude_refusing_nodes();
    empty_arrays += shards.size() == before && !has_excluded ? 1 : 0;
  }
  return {};
}

/// Returns when `open` is empty or the array has ended.
Result<void> Farm::run_array(std::vector<StagedShard>& open, uint64_t total, const Monitor& monitor) {
  std::vector<std::string> names;
  size_t compiles = 0;
  for (const StagedShard& shard : open) {
    names.push_back(shard.name);
    compiles += shard.compiles;
  }
  const Result<std::string> plan = random_token();
  if (const Result<void> written = plan ? staging_.write_plan(*plan, names) : failure_of(plan); !written)
    return written;
  const ArraySpec spec{
      .tasks = std::min(open.size(), options_.max_tasks),
      .max_running = options_.max_running,
      .folder = staging_.folder(),
      .command = {options_.program, "task", staging_.folder(), *plan, toolchain_name(),
                  fmt::format("--job-timeout={}", options_.limits.time / std::chrono::seconds(1)),
                  fmt::format("--job-memory={}", options_.limits.memory_bytes >> 20)},
      .excluded_nodes = excluded_nodes_,
      .sbatch_flags = options_.sbatch_flags};
  const Result<JobArray> array = JobArray::submit(spec);
  if (!array) return failure_of(array);
  const uint64_t translations = total - jobs_done_ - compiles;
  options_.say(fmt::format("{} has {} compiles{} in {} tasks", array->name(), compiles,
                           translations != 0 ? fmt::format(" and {} translations", translations) : "",
                           spec.tasks));

  QueueDeadline deadline(array->name(), options_.queue_timeout, options_.say);
  const Clock::time_point start = Clock::now();
  Clock::time_point next_status = start + std::chrono::seconds(1);
  for (bool has_ended = false; !open.empty() && !has_ended && !monitor.scheduler.is_cancelled();) {
    std::this_thread::sleep_for(results_poll_interval);
    Result<void> in_time;
    if (Clock::now() >= next_status) {
      const Result<ArrayStatus> status = array->status();
      has_ended = status && status->has_ended();
      if (!has_ended) in_time = deadline.check(status, Clock::now());
      next_status = Clock::now() + std::clamp<Clock::duration>((Clock::now() - start) / 10,
                                                               std::chrono::seconds(1), max_status_interval);
    }
    const std::vector<std::string> done = staging_.shards_with_results();
    const size_t arrived = std::erase_if(open, [&](const StagedShard& shard) {
      const bool is_in = std::ranges::binary_search(done, shard.name) && index_results(shard.name);
      jobs_done_ += is_in ? shard.jobs : 0;
      compiled_ += is_in ? shard.compiles : 0;
      return is_in;
    });
    monitor.show_progress(jobs_done_, total);
    if (arrived != 0) deadline.restart();
    if (arrived == 0 && !in_time) return in_time;
  }
  return {};
}

/// Returns whether a node was newly excluded.
bool Farm::exclude_refusing_nodes() {
  const size_t before = excluded_nodes_.size();
  for (const auto& [node, reason] : staging_.refusals()) {
    if (std::ranges::count(excluded_nodes_, node) != 0) continue;
    options_.say(fmt::format("warning: the node {} is refused: {}", node, reason));
    excluded_nodes_.push_back(node);
  }
  return excluded_nodes_.size() != before;
}

}  // namespace baker::farm
