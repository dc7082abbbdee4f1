#include "baker/daemon/events.hpp"

#include <fmt/core.h>

#include "support/file_stamp.hpp"

namespace baker::daemon {
namespace {

constexpr size_t most_kept_bytes = 4 << 20;
constexpr size_t most_read_bytes = 128 << 10;

}  // namespace

// Ids start at the time in microseconds, which grows faster than they do.
Events::Events(std::function<void()> wake) : wake_(std::move(wake)), latest_(wall_clock() / 1000) {}

std::string Events::text(uint64_t id, const char* type, std::string_view json) {
  return fmt::format("id: {}\nevent: {}\ndata: {}\n\n", id, type, json);
}

void Events::publish(const char* type, std::string_view json) {
  {
    const std::scoped_lock lock(mutex_);
    kept_bytes_ += kept_.emplace_back(text(++latest_, type, json)).size();
    for (; kept_bytes_ > most_kept_bytes; kept_.pop_front()) kept_bytes_ -= kept_.front().size();
  }
  wake_();
}

uint64_t Events::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

std::string Events::read(uint64_t& position) const {
  const std::scoped_lock lock(mutex_);
  if (position > latest_ || latest_ - position > kept_.size()) return text(position = latest_, "reset", "{}");
  std::string all;
  for (; position < latest_ && all.size() < most_read_bytes; ++position)
    all += kept_[kept_.size() - (latest_ - position)];
  return all;
}

}  // namespace baker::daemon
