// One remote: its queues of downloads and uploads, and whether each is worth going on with.
#pragma once

#include <deque>

#include "cache/http_client.hpp"

namespace baker::cache {

/// For the thread that runs the client. Every request gets its answer, if only "no".
class Tier {
 public:
  using Warn = std::function<void(const std::string& message)>;
  /// With nothing for a miss, and after a fault.
  using Got = std::function<void(std::optional<std::string> sealed)>;
  /// It is called when the upload's turn has come, and may call it off.
  using MakeBody = std::function<std::optional<std::string>()>;
  using Sent = std::function<void(bool succeeded)>;
  enum class Turn : bool { last, next };

  Tier(const Remote& chosen, HttpClient& http, Warn warn)
      : remote(chosen), http_(http), warn_(std::move(warn)) {}

  bool can_read() const { return reads_.is_up(); }
  bool can_write() const { return !remote.is_read_only && can_read() && writes_.is_up(); }

  void get(const Hash& key, Turn turn, Got got);
  void put(const Hash& key, MakeBody body, Sent sent);

  /// Starts what it may, and gives up on a remote that is too slow.
  void tend();
  bool is_busy() const { return reads_.is_busy() || writes_.is_busy(); }

  const Remote& remote;

 private:
  using Clock = std::chrono::steady_clock;

  struct Request {
    Hash key;
    MakeBody body;
    std::function<void(bool succeeded, std::optional<std::string> body)> answer;
  };
  struct Lane {
    bool is_up() const { return Clock::now() >= down_until; }
    bool is_busy() const { return running != 0 || !waiting.empty(); }

    size_t most_running = 0;
    std::deque<Request> waiting;
    size_t running = 0;
    Clock::time_point patience_ends;
    Clock::time_point down_until;
    bool has_warned = false;  ///< Since it last worked.
  };

  void enqueue(Lane& lane, Request request, Turn turn);
  void start(Lane& lane, Request request);
  void give_up(Lane& lane, const std::string& reason);

  HttpClient& http_;
  Warn warn_;
  Lane reads_{.most_running = 32};
  Lane writes_{.most_running = 16};
};

}  // namespace baker::cache
