#include "baker/daemon/rebaker.hpp"

#include <algorithm>

namespace baker::daemon {
namespace {

/// Saves come in bursts, and the rest would only be dropped again.
constexpr std::chrono::milliseconds pause_before_the_rest(50);
constexpr std::chrono::milliseconds progress_interval(100);

std::vector<engine::Selection> selections_of(std::span<const Board::Place> places) {
  std::vector<engine::Selection> selections;
  for (const Board::Place& place : places) {
    auto same = std::ranges::find(selections, place.shader, &engine::Selection::shader);
    if (same == selections.end()) same = selections.insert(same, {place.shader});
    same->permutations.push_back(place.permutation);
  }
  return selections;
}

}  // namespace

std::string Progress::json() const {
  return fmt::format(R"({{"state": "{}", "done": {}, "total": {}}})", state(), done, total);
}

Rebaker::Rebaker(engine::Engine& engine, Recorder& recorder, Board& board, Events& events, const Log& log,
                 bool on_demand)
    : engine_(engine),
      recorder_(recorder),
      board_(board),
      events_(events),
      log_(log),
      on_demand_(on_demand),
      thread_([this] { run(); }) {}

Rebaker::~Rebaker() {
  stopping_ = true;
  wake();
  thread_.join();
}

void Rebaker::wake() {
  const std::scoped_lock lock(mutex_);
  has_work_ = true;
  if (!std::exchange(progress_.baking, true)) {
    progress_.done = progress_.total = 0;
    publish_progress();
  }
  woken_.notify_one();
}

void Rebaker::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(progress_.paused, paused) == paused) return;
  has_work_ = progress_.baking = true;
  publish_progress();
  woken_.notify_one();
}

Progress Rebaker::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Rebaker::run() {
  engine_.warm_up(*board_.ticket().project);
  while (wait_for_work()) {
    generation_ = board_.generation();
    const Board::Ticket ticket = board_.ticket();
    bake_requested(ticket);
    if (!on_demand_) bake_the_rest(ticket);
    if (!is_interrupted()) log_new_problems();
  }
}

bool Rebaker::wait_for_work() {
  std::unique_lock lock(mutex_);
  if (!has_work_) {
    progress_.baking = false;
    publish_progress();
  }
  woken_.wait(lock, [this] { return has_work_; });
  has_work_ = false;
  return !stopping_;
}

bool Rebaker::is_interrupted() const { return stopping_ || board_.generation() != generation_; }

void Rebaker::bake_requested(const Board::Ticket& ticket) {
  const std::vector<Board::Place> places = board_.requested(ticket);
  if (!places.empty()) report_progress(0, 0);
  // The engine orders a batch by cost, so the latest requests go in small batches of their own.
  for (size_t first = 0, count = 4; first < places.size() && !is_interrupted(); first += count, count *= 4) {
    const auto batch = std::span(places).subspan(first, std::min(count, places.size() - first));
    recorder_.bake(
        ticket, selections_of(batch),
        {.priority = engine::Priority::patient,
         .cancelled = [this] { return is_interrupted(); },
         .progress = [&](uint64_t done, uint64_t) { report_progress(first + done, places.size()); }});
  }
}

void Rebaker::bake_the_rest(const Board::Ticket& ticket) {
  {
    std::unique_lock lock(mutex_);
    if (woken_.wait_for(lock, pause_before_the_rest, [this] { return has_work_ || progress_.paused; }))
      return;
  }
  const std::vector<engine::Selection> selections = list_incomplete(ticket);
  if (selections.empty()) return;
  const Clock::time_point start = Clock::now();
  report_progress(0, 0);
  engine::Report report =
      recorder_.bake(ticket, selections,
                     {.priority = engine::Priority::background,
                      .cancelled = [this] { return is_interrupted() || progress().paused; },
                      .progress = [this](uint64_t done, uint64_t total) { report_progress(done, total); }});
  for (size_t at = 0; at < selections.size(); ++at) {
    engine::ShaderReport& shader = report.shaders[at];
    if (std::ranges::count(shader.outcomes, engine::Origin::unfinished, &engine::Outcome::origin) != 0)
      continue;
    board_.note_complete(ticket, *selections[at].shader, std::move(shader.axis_warnings));
  }
  if (report.cancelled) return;
  const engine::Counts& counts = report.counts;
  const uint64_t milliseconds = (Clock::now() - start) / std::chrono::milliseconds(1);
  log_.note("baked",
            fmt::format("{} permutations, {} compiled, {} failed, in {:.2f} s", counts.permutations,
                        counts.compiled, counts.failed, milliseconds / 1e3),
            {{"permutations", counts.permutations},
             {"compiled", counts.compiled},
             {"failed", counts.failed},
             {"milliseconds", milliseconds}});
}

std::vector<engine::Selection> Rebaker::list_incomplete(const Board::Ticket& ticket) {
  std::vector<engine::Selection> selections;
  for (const config::Shader* shader : board_.incomplete(ticket)) {
    if (Result<std::vector<config::Permutation>> all = config::enumerate(*shader)) {
      board_.list(ticket, selections.emplace_back(shader, std::move(*all)));
    } else {
      board_.note_complete(
          ticket, *shader,
          {{Severity::warning, ticket.project->manifest, shader->place.line, shader->place.column,
            all.error().message + "; until then it is baked only on request"}});
    }
  }
  return selections;
}

void Rebaker::report_progress(uint64_t done, uint64_t total) {
  const std::scoped_lock lock(mutex_);
  // Threads may report out of turn.
  progress_.done = total == progress_.total ? std::max(done, progress_.done) : done;
  progress_.total = total;
  if (Clock::now() - last_published_ >= progress_interval) publish_progress();
}

void Rebaker::log_new_problems() {
  std::set<Diagnostic> standing;
  for (const engine::Problem& problem : board_.problems()) {
    if (!logged_.contains(problem.diagnostic)) log_.report(problem);
    standing.insert(problem.diagnostic);
  }
  logged_ = std::move(standing);
}

/// The caller holds the lock, which keeps these events in order.
void Rebaker::publish_progress() {
  last_published_ = Clock::now();
  events_.publish("progress", progress_.json());
}

}  // namespace baker::daemon
