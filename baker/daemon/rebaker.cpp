#include "baker/daemon/rebaker.hpp"

#include <algorithm>

namespace baker::daemon {
namespace {

/// Saves come in bursts, and the rest would only be dropped again.
constexpr std::chrono::milliseconds pause_before_the_rest(50);
/// The rest lets the other lane finish first, unless a compile there hangs.
constexpr std::chrono::seconds longest_wait_for_the_latest(1);
/// More than an editor has on screen, and far fewer than a game loads at its start.
constexpr size_t latest_requests = 64;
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
    : engine_(engine), recorder_(recorder), board_(board), events_(events), log_(log), on_demand_(on_demand) {
  latest_.thread = std::thread([this] {
    engine_.warm_up(*board_.ticket().project);
    run(latest_, &Rebaker::bake_the_latest);
  });
  rest_.thread = std::thread([this] { run(rest_, &Rebaker::bake_the_rest); });
}

Rebaker::~Rebaker() {
  stopping_ = true;
  wake();
  latest_.thread.join();
  rest_.thread.join();
}

void Rebaker::wake() {
  const std::scoped_lock lock(mutex_);
  latest_.has_work = rest_.has_work = true;
  if (!std::exchange(progress_.baking, true)) {
    progress_.done = progress_.total = 0;
    publish_progress();
  }
  woken_.notify_all();
}

void Rebaker::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(progress_.paused, paused) == paused) return;
  rest_.has_work = progress_.baking = true;
  publish_progress();
  woken_.notify_all();
}

Progress Rebaker::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Rebaker::note_failed_request() {
  const Progress now = progress();
  if (on_demand_ || now.paused || !now.baking) log_new_problems();
}

void Rebaker::run(Lane& lane, void (Rebaker::*bake)(const Board::Ticket&)) {
  while (wait_for_work(lane)) {
    lane.generation = board_.generation();
    (this->*bake)(board_.ticket());
  }
}

bool Rebaker::wait_for_work(Lane& lane) {
  std::unique_lock lock(mutex_);
  lane.is_busy = false;
  woken_.notify_all();
  if (latest_.is_idle() && rest_.is_idle()) {
    progress_.baking = false;
    publish_progress();
  }
  woken_.wait(lock, [&] { return lane.has_work || stopping_; });
  lane.has_work = false;
  lane.is_busy = true;
  return !stopping_;
}

bool Rebaker::is_interrupted(const Lane& lane) const {
  return stopping_ || board_.generation() != lane.generation;
}

void Rebaker::bake_the_latest(const Board::Ticket& ticket) {
  // What a slow request is compiling is passed over at first, so that it holds up no other event.
  for (const bool passes_over : {true, false}) {
    const std::vector<Board::Place> places = board_.requested(ticket, latest_requests);
    if (!places.empty()) report_progress(0, 0);
    // The engine orders a batch by cost, so the latest requests go in small batches of their own.
    for (size_t first = 0, count = 4; first < places.size() && !is_interrupted(latest_);
         first += count, count *= 4) {
      const auto batch = std::span(places).subspan(first, std::min(count, places.size() - first));
      recorder_.bake(
          ticket, selections_of(batch),
          {.priority = engine::Priority::patient,
           .is_urgent = true,
           .cancelled = [this] { return is_interrupted(latest_); },
           .gives_up = [passes_over] { return passes_over; },
           .progress = [&](uint64_t done, uint64_t) { report_progress(first + done, places.size()); }});
    }
  }
  if (progress().paused && !is_interrupted(latest_)) log_new_problems();
}

bool Rebaker::wait_for_turn() {
  std::unique_lock lock(mutex_);
  const auto is_off = [this] { return rest_.has_work || progress_.paused; };
  woken_.wait_for(lock, pause_before_the_rest, is_off);
  woken_.wait_for(lock, longest_wait_for_the_latest, [&] { return is_off() || latest_.is_idle(); });
  return !is_off();
}

void Rebaker::bake_the_rest(const Board::Ticket& ticket) {
  if (!wait_for_turn()) return;
  const engine::Control control{
      .priority = engine::Priority::background,
      .cancelled = [this] { return is_interrupted(rest_) || progress().paused; },
      .progress = [this](uint64_t done, uint64_t total) { report_progress(done, total); }};
  const auto bake_requested = [&](bool passes_over) {
    engine::Control chosen = control;
    chosen.gives_up = [passes_over] { return passes_over; };
    const std::vector<Board::Place> places = board_.requested(ticket);
    if (!places.empty()) recorder_.bake(ticket, selections_of(places), chosen);
  };
  bake_requested(true);
  if (!on_demand_) bake_incomplete(ticket, control);
  bake_requested(false);
  if (!is_interrupted(rest_)) log_new_problems();
}

void Rebaker::bake_incomplete(const Board::Ticket& ticket, const engine::Control& control) {
  const std::vector<engine::Selection> selections = list_incomplete(ticket);
  if (selections.empty()) return;
  const Clock::time_point start = Clock::now();
  report_progress(0, 0);
  engine::Report report = recorder_.bake(ticket, selections, control);
  for (size_t at = 0; at < selections.size(); ++at) {
    engine::ShaderReport& shader = report.shaders[at];
    if (std::ranges::count(shader.outcomes, engine::Origin::unfinished, &engine::Outcome::origin) != 0)
      continue;
    board_.note_complete(ticket, *selections[at].shader, std::move(shader.source_warnings));
  }
  if (report.cancelled) return;
  engine::Counts& counts = report.counts;
  counts.failed -= counts.not_checkable;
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
  const std::scoped_lock lock(log_mutex_);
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
