#include "baker/engine/results.hpp"

#include <algorithm>

#include "support/serialize.hpp"

namespace baker::engine {
namespace {

constexpr size_t full_batch_bytes = size_t{2} << 20;
/// About the most work that a killed bake loses.
constexpr std::chrono::seconds old_batch{1};
/// Most compiles are over by then.
constexpr std::chrono::milliseconds brief_wait{100};

Hash seconds_memo(const Hash& key) { return hash_bytes("compile seconds 1" + serialize(key)); }

}  // namespace

std::shared_ptr<const Results::Pending> Results::pending(const Hash& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = pending_.find(key);
  return found != pending_.end() ? found->second : nullptr;
}

std::optional<Stored> Results::find(const Hash& key) {
  if (cache_ == nullptr) return std::nullopt;
  const std::shared_ptr<const Pending> waiting = pending(key);
  std::optional<cache::Entry> entry = waiting ? waiting->entry : cache_->find(key);
  if (!entry || !(sharing_ != nullptr ? sharing_->options().trust.accepts(entry->signer)
                                      : cache::Trust().accepts(entry->signer)))
    return std::nullopt;
  Stored stored{.binary = entry->binary,
                .reflection = entry->reflection,
                .unoptimized_because = std::move(entry->unoptimized_because)};
  if (entry->warnings.empty()) return stored;
  Result<std::vector<Diagnostic>> warnings = deserialize<std::vector<Diagnostic>>(entry->warnings);
  if (!warnings) return std::nullopt;
  stored.warnings = std::move(*warnings);
  return stored;
}

std::optional<std::string> Results::read(const Hash& content) {
  if (cache_ == nullptr) return std::nullopt;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, waiting] : pending_) {
      if (waiting->entry.binary == content) return waiting->bytes;
      if (waiting->entry.reflection == content) return waiting->reflection;
    }
  }
  return cache_->read(content);
}

void Results::add(const Hash& key, const Stored& stored, std::string bytes, std::string reflection,
                  bool shareable, float seconds) {
  if (cache_ == nullptr) return;
  const size_t size = bytes.size();
  cache::Entry entry{.binary = stored.binary,
                     .warnings = stored.warnings.empty() ? std::string() : serialize(stored.warnings),
                     .unoptimized_because = stored.unoptimized_because,
                     .shareable = shareable,
                     .reflection = stored.reflection};
  auto added = std::make_shared<const Pending>(
      Pending{std::move(entry), std::move(bytes), std::move(reflection), seconds});
  {
    const std::scoped_lock lock(mutex_);
    if (!pending_.try_emplace(key, std::move(added)).second) return;
    if (batch_.empty()) batch_start_ = Clock::now();
    batch_.push_back(key);
    batch_bytes_ += size;
    if (batch_bytes_ < full_batch_bytes && Clock::now() - batch_start_ < old_batch) return;
  }
  flush();
}

void Results::flush() {
  std::vector<cache::NewEntry> entries;
  std::vector<std::string> seconds;
  std::vector<Hash> keys;
  {
    const std::scoped_lock lock(mutex_);
    keys = std::exchange(batch_, {});
    for (const Hash& key : keys) {
      const Pending& each = *pending_.at(key);
      entries.push_back({key, each.entry, each.bytes, each.reflection});
      seconds.push_back(serialize(each.seconds));
    }
    batch_bytes_ = 0;
  }
  if (entries.empty()) return;

  const Span span(trace_, "store");
  cache_->store(entries);
  std::vector<cache::Memo> memos;
  for (size_t at = 0; at < entries.size(); ++at)
    memos.push_back({seconds_memo(entries[at].key), seconds[at]});
  cache_->remember(memos);
  if (sharing_ != nullptr) sharing_->offer(keys, cache::Sharing::Age::new_here);
  has_grown_ = true;

  const std::scoped_lock lock(mutex_);
  for (const Hash& key : keys) pending_.erase(key);
}

void Results::finish(std::vector<Hash> used) {
  if (cache_ == nullptr) return;
  flush();
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  cache_->note_use(used);
  if (sharing_ != nullptr) sharing_->offer(used, cache::Sharing::Age::old);
  if (has_grown_.exchange(false) || has_remotes()) cache_->keep_within_limit();
}

Results::Claim::Claim(Results& results, const Hash& program, const Control& control)
    : results_(results), entry_(program, control.priority == Priority::background) {
  auto& claimed = results_.claimed_;
  const auto is_free = [&] {
    return !claimed.contains({program, false}) && !claimed.contains({program, true});
  };
  do {
    std::unique_lock lock(results_.mutex_);
    if (results_.claim_ended_.wait_for(lock, brief_wait, is_free) || !entry_.second)
      is_held_ = claimed.insert(entry_).second;
  } while (!is_held_ && !(control.cancelled && control.cancelled()) &&
           !(control.gives_up && control.gives_up()));
}

Results::Claim::~Claim() {
  if (!is_held_) return;
  const std::scoped_lock lock(results_.mutex_);
  results_.claimed_.erase(entry_);
  results_.claim_ended_.notify_all();
}

std::optional<float> recall_seconds(cache::Cache& cache, const Hash& key) {
  const Result<float> seconds = deserialize<float>(cache.recall(seconds_memo(key)).value_or(""));
  return seconds ? std::optional(*seconds) : std::nullopt;
}

}  // namespace baker::engine
