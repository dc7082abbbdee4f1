#include "cache/tier.hpp"

namespace baker::cache {
namespace {

/// A daemon then tries again.
constexpr std::chrono::minutes time_down(1);
/// A remote that answers each request in time can still be far slower than compiling. So it has one timeout
/// for all that is asked of it at once, and earns this fraction more with each answer.
constexpr int answers_for_a_timeout = 100;

}  // namespace

void Tier::get(const Hash& key, Turn turn, Got got) {
  enqueue(
      reads_,
      {key, nullptr, [got = std::move(got)](bool, std::optional<std::string> body) { got(std::move(body)); }},
      turn);
}

void Tier::put(const Hash& key, MakeBody body, Sent sent) {
  enqueue(writes_,
          {key, std::move(body), [sent = std::move(sent)](bool succeeded, const auto&) { sent(succeeded); }},
          Turn::last);
}

void Tier::enqueue(Lane& lane, Request request, Turn turn) {
  if (!lane.is_busy()) lane.patience_ends = Clock::now() + remote.timeout;
  lane.waiting.insert(turn == Turn::next ? lane.waiting.begin() : lane.waiting.end(), std::move(request));
}

void Tier::tend() {
  for (Lane* lane : {&reads_, &writes_}) {
    if (lane->is_busy() && Clock::now() > lane->patience_ends) give_up(*lane, "it is too slow");
    if (!lane->is_up() || !can_read()) http_.abandon(lane);
    while (!lane->waiting.empty() && lane->running < lane->most_running) {
      Request request = std::move(lane->waiting.front());
      lane->waiting.pop_front();
      start(*lane, std::move(request));
    }
  }
}

void Tier::start(Lane& lane, Request request) {
  const bool is_put = request.body != nullptr;
  std::optional<std::string> body = is_put && can_write() ? request.body() : std::nullopt;
  if (is_put ? !body : !can_read()) return request.answer(false, std::nullopt);
  ++lane.running;
  http_.start(remote, request.key, std::move(body), &lane,
              [this, &lane, is_put, answer = std::move(request.answer)](Result<HttpReply> reply) {
                const bool is_there = reply && reply->status / 100 == 2;
                const bool succeeded = is_there || (reply && !is_put && reply->status == 404);
                if (succeeded) {
                  lane.patience_ends = std::min(lane.patience_ends + remote.timeout / answers_for_a_timeout,
                                                Clock::now() + remote.timeout);
                  if (lane.is_up()) lane.has_warned = false;
                } else {
                  give_up(lane, reply ? fmt::format("it answers with status {}{}", reply->status,
                                                    reply->status == 401 ? "; check its secret" : "")
                                      : reply.error().message);
                }
                // It still counts as running, so that a request that follows from it gets no fresh patience.
                answer(succeeded, is_there ? std::optional(std::move(reply->body)) : std::nullopt);
                --lane.running;
              });
}

void Tier::give_up(Lane& lane, const std::string& reason) {
  if (!lane.is_up() || !can_read()) return;
  lane.down_until = Clock::now() + time_down;
  const bool writes_have_warned = !writes_.is_up() && writes_.has_warned;
  if (std::exchange(lane.has_warned, true) || writes_have_warned) return;
  warn_(&lane == &reads_
            ? fmt::format("the remote {} cannot be used ({}); going on without it", remote.url, reason)
            : fmt::format("the remote {} takes no uploads ({})", remote.url, reason));
}

}  // namespace baker::cache
