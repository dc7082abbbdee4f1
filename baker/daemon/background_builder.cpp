#include "baker/daemon/background_builder.hpp"

#include "support/json.hpp"

namespace baker::daemon {
namespace {

using engine::Selection;

/// Debounce the rebuild of the permutations that were not requested recently.
constexpr std::chrono::milliseconds debounce_time(50);
/// How long other work waits for the recently requested permutations.
constexpr std::chrono::seconds max_wait_for_recent(1);
/// More than an editor has on screen, and far fewer than a game loads at its start.
constexpr size_t recent_requests = 64;
constexpr std::chrono::milliseconds progress_interval(100);
/// What failed because of the machine is tried again with exponential back-off.
constexpr std::chrono::seconds min_retry_delay(1);
constexpr std::chrono::seconds max_retry_delay(30);

std::vector<Selection> selections_of(std::span<const PermutationRef> refs) {
  std::vector<Selection> selections;
  for (const PermutationRef& ref : refs) {
    auto same = std::ranges::find(selections, ref.shader, &Selection::shader);
    if (same == selections.end()) same = selections.insert(same, {ref.shader});
    same->permutations.push_back(ref.permutation);
  }
  return selections;
}

}  // namespace

Json Progress::json() const { return {{"state", state()}, {"done", done}, {"total", total}}; }

class BackgroundBuilder::ProgressCounter : public engine::Observer {
 public:
  ProgressCounter(BackgroundBuilder& owner, uint64_t total) : owner_(owner), total_(total) {
    if (total != 0) owner.report_progress(0, 0);
  }

  void finished(engine::Position, const engine::Outcome&, std::span<const Artifact>) override {
    owner_.report_progress(++done_, total_);
  }

 private:
  BackgroundBuilder& owner_;
  const uint64_t total_;
  std::atomic<uint64_t> done_ = 0;
};

BackgroundBuilder::BackgroundBuilder(BakeRunner& runner, StatusTable& table, EventLog& events, const Log& log,
                                     bool on_demand)
    : runner_(runner), table_(table), events_(events), log_(log), on_demand_(on_demand) {
  for (BakeQueue* queue : {&recent_, &rest_}) queue->thread = std::thread([this, queue] { run(*queue); });
}

BackgroundBuilder::~BackgroundBuilder() {
  is_stopping_ = true;
  table_.advance();
  recent_.thread.join();
  rest_.thread.join();
}

void BackgroundBuilder::set_paused(bool paused) {
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(progress_.paused, paused) == paused) return;
    progress_.baking = true;
    publish_progress();
  }
  table_.advance();
}

bool BackgroundBuilder::is_idle() const {
  return std::min(recent_.finished, rest_.finished) == table_.revision_number();
}

Progress BackgroundBuilder::progress() const {
  const std::scoped_lock lock(mutex_);
  Progress now = progress_;
  now.baking = !is_idle();
  return now;
}

void BackgroundBuilder::note_failed_request() {
  const Progress now = progress();
  if (on_demand_ || now.paused || !now.baking) log_new_problems();
}

bool BackgroundBuilder::is_superseded(const Revision& revision) const {
  return is_stopping_ || table_.revision_number() != revision.number;
}

void BackgroundBuilder::run(BakeQueue& queue) {
  std::chrono::seconds delay = min_retry_delay;
  // The flag is read after the revision, because the destructor changes them in the other order.
  for (Revision revision = table_.revision(); !is_stopping_; revision = table_.revision()) {
    const bool has_thrown = !run_round(queue, revision);
    if (!has_thrown && table_.wait_for_change_or_failure(revision.number)) {
      delay = min_retry_delay;
    } else if (!table_.wait_for_change(revision.number, delay)) {
      delay = std::min(delay * 2, max_retry_delay);
      table_.invalidate_transient_failures();
      if (has_thrown) table_.advance();
    }
  }
}

/// Returns false after an exception.
bool BackgroundBuilder::run_round(BakeQueue& queue, const Revision& revision) {
  if (const std::scoped_lock lock(mutex_); !std::exchange(progress_.baking, true)) {
    progress_.done = progress_.total = 0;
    publish_progress();
  }
  bool has_thrown = false;
  try {
    if (&queue == &recent_ && queue.finished == 0) runner_.warm_up(*revision.project);
    (this->*queue.bake)(revision);
  } catch (const std::exception& error) {
    log_.warn("background",
              fmt::format("a bake in the background failed ({}); it will be tried again", error.what()));
    has_thrown = true;
  }
  const std::scoped_lock lock(mutex_);
  queue.finished = revision.number;
  queue_finished_.notify_all();
  if (is_idle()) {
    progress_.baking = false;
    publish_progress();
  }
  return !has_thrown;
}

void BackgroundBuilder::bake_recent(const Revision& revision) {
  // What a slow request is compiling is skipped at first, so that it holds up no other event.
  for (const bool skips : {true, false}) {
    const std::vector<PermutationRef> waiting = table_.requested(revision, recent_requests);
    ProgressCounter counter(*this, waiting.size());
    // The engine orders a batch by cost, so the latest requests go in small batches of their own.
    for (size_t first = 0, count = 4; first < waiting.size() && !is_superseded(revision);
         first += count, count *= 4) {
      runner_.bake(revision,
                   selections_of(std::span(waiting).subspan(first, std::min(count, waiting.size() - first))),
                   {.priority = engine::Priority::interactive,
                    .is_cancelled = [&] { return is_superseded(revision); },
                    .skips_running_jobs = [skips] { return skips; }},
                   {&counter});
    }
  }
  if (progress().paused && !is_superseded(revision)) log_new_problems();
}

void BackgroundBuilder::bake_the_rest(const Revision& revision) {
  if (table_.wait_for_change(revision.number, debounce_time)) return;
  if (progress().paused) {
    if (!on_demand_) list_incomplete(revision);  // The status then shows what waits.
    return;
  }
  {
    std::unique_lock lock(mutex_);
    queue_finished_.wait_for(lock, max_wait_for_recent, [&] { return recent_.finished >= revision.number; });
  }
  const DaemonScheduler::Rules rules{.priority = engine::Priority::background,
                                     .is_cancelled = [&] { return is_superseded(revision); }};
  const auto bake_requested = [&](bool skips) {
    const std::vector<PermutationRef> waiting = table_.requested(revision);
    if (waiting.empty()) return;
    DaemonScheduler::Rules chosen = rules;
    chosen.skips_running_jobs = [skips] { return skips; };
    ProgressCounter counter(*this, waiting.size());
    runner_.bake(revision, selections_of(waiting), chosen, {&counter});
  };
  bake_requested(true);
  if (!on_demand_ && !is_superseded(revision)) bake_incomplete(revision, rules);
  bake_requested(false);
  if (!is_superseded(revision)) runner_.check_groups(revision);
  if (!is_superseded(revision)) log_new_problems();
}

std::vector<Selection> BackgroundBuilder::list_incomplete(const Revision& revision) {
  std::vector<Selection> selections;
  for (const config::Shader* shader : table_.incomplete(revision)) {
    if (Result<std::vector<config::Permutation>> all = config::enumerate(*shader)) {
      table_.list(revision, selections.emplace_back(shader, std::move(*all)));
    } else {
      table_.note_complete(
          revision, *shader,
          {{{Severity::warning, revision.project->file_of(shader->place), shader->place.line,
             shader->place.column, all.error().message + "; until then it is baked only on request"}}});
    }
  }
  return selections;
}

void BackgroundBuilder::bake_incomplete(const Revision& revision, const DaemonScheduler::Rules& rules) {
  const std::vector<Selection> selections = list_incomplete(revision);
  if (selections.empty()) return;
  uint64_t total = 0;
  for (const Selection& each : selections) total += each.permutations.size();
  const Clock::time_point start = Clock::now();
  ProgressCounter counter(*this, total);
  engine::Report report = runner_.bake(revision, selections, rules, {&counter});
  for (size_t at = 0; at < selections.size(); ++at) {
    engine::ShaderReport& shader = report.shaders[at];
    if (std::ranges::count(shader.outcomes, engine::Origin::unfinished, &engine::Outcome::origin) == 0)
      table_.note_complete(revision, *selections[at].shader, std::move(shader.source_warnings));
  }
  if (report.cancelled) return;
  const uint64_t failed = report.counts.failed - report.counts.not_checkable;
  const uint64_t milliseconds = (Clock::now() - start) / std::chrono::milliseconds(1);
  log_.note("baked",
            fmt::format("{} permutations, {} compiled, {} failed, in {:.2f} s", total, report.counts.compiled,
                        failed, milliseconds / 1e3),
            {{"permutations", total},
             {"compiled", report.counts.compiled},
             {"failed", failed},
             {"milliseconds", milliseconds}});
}

void BackgroundBuilder::report_progress(uint64_t done, uint64_t total) {
  const std::scoped_lock lock(mutex_);
  // Threads may report out of turn.
  progress_.done = total == progress_.total ? std::max(done, progress_.done) : done;
  progress_.total = total;
  if (Clock::now() - last_published_ >= progress_interval) publish_progress();
}

/// The caller holds the lock, which keeps these events in order.
void BackgroundBuilder::publish_progress() {
  last_published_ = Clock::now();
  events_.publish("progress", progress_.json());
}

void BackgroundBuilder::log_new_problems() {
  const std::scoped_lock lock(log_mutex_);
  std::set<Diagnostic> standing;
  for (const engine::Problem& problem : table_.problems()) {
    if (!logged_.contains(problem.diagnostic)) log_.report(problem);
    standing.insert(problem.diagnostic);
  }
  logged_ = std::move(standing);
}

}  // namespace baker::daemon
