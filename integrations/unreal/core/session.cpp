#include "session.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace baker::unreal {
namespace {

/// "Save all" is several saves, and one save is several events, so checks are debounced.
constexpr double debounce_seconds = 0.1;
constexpr double daemon_start_timeout_seconds = 10;
/// A daemon that dies this often in a row, each time within the time above, is not started again.
constexpr int max_quick_deaths = 3;
constexpr uint32_t timeout_milliseconds = 60 * 60 * 1000;

bool is_shader_source(const std::string& file) {
  const std::set<std::string> extensions{"usf", "ush", "hlsl", "hlsli", "h"};
  return extensions.count(file.substr(file.rfind('.') + 1)) != 0;
}

client::Result<client::Client> connect(const SessionOptions& chosen) {
  const auto unless_empty = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  client::Options options;
  options.manifest = chosen.manifest.c_str();
  options.url = unless_empty(chosen.url);
  options.token = unless_empty(chosen.token);
  return client::Client::create(options);
}

}  // namespace

Session::Session(Paths paths, SessionOptions options)
    : paths_(std::move(paths)), options_(std::move(options)), client_(connect(options_)) {}

Session::~Session() { baker_client_interrupt(client_.value.get()); }

void Session::note_save(const std::string& file, double now) {
  const std::string identity = identity_of(file);
  if (!is_shader_source(identity)) return;
  saved_.insert(identity);
  due_ = now + debounce_seconds;
}

Session::Answer Session::ask() const {
  if (!client_) return {nullptr, client_.error};
  const BakerError* error = nullptr;
  const BakerCheck* result = baker_check(client_.value.get(), timeout_milliseconds, &error);
  return {{result, baker_check_release}, client::Error::adopt(error)};
}

void Session::restart_dead_daemon(double now) {
  if (!owns_daemon_since_ || !options_.is_daemon_running || options_.is_daemon_running()) return;
  quick_deaths_ = now < *owns_daemon_since_ + daemon_start_timeout_seconds ? quick_deaths_ + 1 : 0;
  owns_daemon_since_.reset();
  daemon_started_.reset();
  if (!due_) ask_for_check();  // It finds no daemon, and has one started.
}

std::optional<Verdict> Session::tick(double now) {
  restart_dead_daemon(now);
  if (running_.valid()) {
    if (running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    const Answer answer = running_.get();
    if (!due_) return conclude(answer, now);  // Or else a later save has outdated it.
  }
  if (due_ && now >= *due_) {
    due_.reset();
    running_ = std::async(std::launch::async, [this] { return ask(); });
  }
  return std::nullopt;
}

bool Session::await_daemon(double now) {
  if (!daemon_started_ && quick_deaths_ < max_quick_deaths && options_.url.empty() && options_.start_daemon &&
      options_.start_daemon({"serve", "--on-demand", "-m", options_.manifest}))
    owns_daemon_since_ = daemon_started_ = now;
  return daemon_started_ && now < *daemon_started_ + daemon_start_timeout_seconds;
}

std::optional<Verdict> Session::conclude(const Answer& answer, double now) {
  Verdict verdict =
      answer.result ? verdict_of(*answer.result, paths_, saved_) : verdict_of(*answer.error, paths_);
  if (verdict.outcome != Outcome::no_daemon) {
    has_said_no_daemon_ = false;
    daemon_started_.reset();  // If it dies, another may be started.
    if (verdict.reloads) saved_.clear();
    return verdict;
  }
  if (await_daemon(now)) {
    due_ = now + debounce_seconds;
    return std::nullopt;
  }
  return std::exchange(has_said_no_daemon_, true) ? std::nullopt : std::optional(std::move(verdict));
}

Verdict Session::wait() {
  has_said_no_daemon_ = false;
  ask_for_check();
  for (const auto start = std::chrono::steady_clock::now();;
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (std::optional<Verdict> verdict =
            tick(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()))
      return std::move(*verdict);
  }
}

}  // namespace baker::unreal
