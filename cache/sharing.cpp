#include "cache/sharing.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <set>

#include "cache/sealed_entry.hpp"
#include "cache/tier.hpp"
#include "support/file_stamp.hpp"
#include "support/serialize.hpp"

namespace baker::cache {
namespace {

/// For this long, a remote that had an entry is taken to have it still.
constexpr int64_t memory_of_a_remote = std::chrono::nanoseconds(std::chrono::days(7)).count();
constexpr int64_t rest_after_silence = std::chrono::nanoseconds(std::chrono::minutes(10)).count();
constexpr int64_t noticeable_wait = std::chrono::nanoseconds(std::chrono::milliseconds(500)).count();

struct LookUp {
  std::vector<Hash> keys;
  size_t step = 0;  ///< Each tier is asked for each key.
  std::promise<bool> found;
};

Hash memo_of(const Tier& tier, const Hash& key) {
  return hash_bytes("remote has " + tier.remote.url_of(key));
}

/// Of a memo that holds a time. One that is missing is decades old.
int64_t age_of(Cache& cache, const Hash& memo) {
  return wall_clock() - deserialize<int64_t>(cache.recall(memo).value_or("")).value_or(0);
}

}  // namespace

Hash SharingOptions::fingerprint() const {
  std::string urls;
  for (const Remote& each : remotes) urls += serialize(each.url_of({}), each.is_read_only);
  return hash_bytes(serialize(urls, trust.keys, trust.own_key ? trust.own_key->public_key() : PublicKey(),
                              trust.allows_unsigned, trust.shares_debug));
}

/// Other threads post work. All else happens on the exchange's own, which starts with the first work.
class Sharing::Exchange {
 public:
  Exchange(SharingOptions chosen, Cache& cache, Cache::Warn warn)
      : options(std::move(chosen)), cache_(cache), warn_(std::move(warn)) {}

  ~Exchange() {
    if (!thread_.joinable()) return;
    post([this] { is_ending_ = true; });
    thread_.join();
  }

  void post(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(work));
    is_idle_ = false;
    if (!thread_.joinable()) thread_ = std::thread([this] { run(); });
    if (http_) http_->wake();
    changed_.notify_all();
  }

  void wait_until_idle() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_idle_; });
  }

  void look_up(const std::shared_ptr<LookUp>& wanted) {
    const size_t count = wanted->keys.size();
    while (wanted->step < tiers_.size() * count && !tiers_[wanted->step / count].can_read()) ++wanted->step;
    if (wanted->step >= tiers_.size() * count) return wanted->found.set_value(false);
    const size_t position = wanted->step / count;
    const Hash key = wanted->keys[wanted->step % count];
    tiers_[position].get(
        key, wanted->step++ == 0 ? Tier::Turn::last : Tier::Turn::next,
        [=, this](std::optional<std::string> sealed) {
          std::optional<WholeEntry> whole = sealed ? examine(*sealed, key, tiers_[position]) : std::nullopt;
          if (!whole) return look_up(wanted);
          // The nearer tiers get it too, under its own signature.
          for (size_t nearer = 0; nearer < position && may_share(whole->entry, options.trust); ++nearer)
            upload(tiers_[nearer], key, [sealed] { return sealed; });
          arrivals_.emplace_back(std::move(*whole), wanted);
        });
  }

  void offer(const Hash& key, Age age) {
    for (Tier& tier : tiers_) {
      if (!tier.can_write() || under_way_.contains(memo_of(tier, key)) ||
          (age == Age::old && is_known_to(tier, key)))
        continue;
      const std::optional<Entry> entry = cache_.find(key);
      if (!entry || !entry->signer.empty() || !may_share(*entry, options.trust)) return;
      if (!options.trust.own_key && !options.trust.allows_unsigned)
        return warn_once("nothing is uploaded, since there is no signing key (see `baker keygen`)");
      const auto send = [this, &tier, key] {
        upload(tier, key, [this, key] { return seal(cache_, key, options.trust); });
      };
      if (age == Age::new_here) {
        send();
        continue;
      }
      under_way_.insert(memo_of(tier, key));
      tier.get(key, Tier::Turn::last, [this, &tier, key, send](const std::optional<std::string>& sealed) {
        sealed&& unseal(*sealed, key, &options.trust) ? settle(tier, key, true) : send();
      });
    }
  }

  const SharingOptions options;
  std::atomic<uint64_t> hits = 0;
  std::atomic<uint64_t> refused = 0;
  std::atomic<uint64_t> uploaded = 0;

 private:
  void run() {
    connect();
    for (bool is_busy = false; is_busy || !is_ending_;) {
      for (const std::function<void()>& work : take_posted(!is_busy)) work();
      if (tend_tiers()) http_->run(std::chrono::milliseconds(50));
      is_busy = tend_tiers();
      store_arrivals();
    }
  }

  void connect() {
    Result<std::unique_ptr<HttpClient>> http = HttpClient::make();
    if (!http) return warn_(fmt::format("no remote can be used ({})", http.error().message));
    for (const Remote& remote : options.remotes) tiers_.emplace_back(remote, **http, warn_);
    const std::scoped_lock lock(mutex_);
    http_ = std::move(*http);
  }

  std::vector<std::function<void()>> take_posted(bool waits) {
    std::unique_lock lock(mutex_);
    if (waits && posted_.empty()) {
      is_idle_ = true;
      changed_.notify_all();
      changed_.wait(lock, [&] { return !posted_.empty(); });
    }
    return std::exchange(posted_, {});
  }

  /// In their order, since what one tier lacks goes on to the next.
  bool tend_tiers() {
    for (Tier& tier : tiers_) tier.tend();
    return std::ranges::any_of(tiers_, &Tier::is_busy);
  }

  std::optional<WholeEntry> examine(const std::string& sealed, const Hash& key, const Tier& tier) {
    Result<WholeEntry> whole = unseal(sealed, key, &options.trust);
    if (whole) return std::move(*whole);
    ++refused;
    if (distrusted_.insert(&tier).second)
      warn_(
          fmt::format("an entry from {} is {}; all such are misses", tier.remote.url, whole.error().message));
    return std::nullopt;
  }

  void upload(Tier& tier, const Hash& key, Tier::MakeBody body) {
    under_way_.insert(memo_of(tier, key));
    tier.put(key, std::move(body), [this, &tier, key](bool succeeded) {
      uploaded += succeeded;
      settle(tier, key, succeeded);
    });
  }

  void settle(const Tier& tier, const Hash& key, bool remote_has_it) {
    under_way_.erase(memo_of(tier, key));
    if (remote_has_it) known_.push_back(memo_of(tier, key));
  }

  bool is_known_to(const Tier& tier, const Hash& key) {
    return age_of(cache_, memo_of(tier, key)) < memory_of_a_remote;
  }

  void store_arrivals() {
    std::vector<NewEntry> entries;
    for (const auto& [whole, wanted] : arrivals_) entries.push_back(whole.view());
    cache_.store(entries);
    hits += arrivals_.size();
    for (const auto& [whole, wanted] : std::exchange(arrivals_, {})) wanted->found.set_value(true);

    const std::string now = serialize(wall_clock());
    std::vector<Memo> memos;
    for (const Hash& name : std::exchange(known_, {})) memos.push_back({name, now});
    cache_.remember(memos);
  }

  void warn_once(const char* message) {
    if (!std::exchange(has_warned_, true)) warn_(message);
  }

  Cache& cache_;
  const Cache::Warn warn_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> posted_;
  bool is_idle_ = true;
  std::unique_ptr<HttpClient> http_;

  std::deque<Tier> tiers_;
  std::vector<std::pair<WholeEntry, std::shared_ptr<LookUp>>> arrivals_;
  std::vector<Hash> known_;   ///< Memos to write.
  std::set<Hash> under_way_;  ///< Uploads, by the names of their memos.
  std::set<const Tier*> distrusted_;
  bool has_warned_ = false;
  bool is_ending_ = false;
  std::thread thread_;
};

Sharing::Sharing(SharingOptions options, Cache& cache, Cache::Warn warn)
    : cache_(cache), exchange_(std::make_unique<Exchange>(std::move(options), cache, std::move(warn))) {}
Sharing::~Sharing() = default;

const SharingOptions& Sharing::options() const { return exchange_->options; }
SharingCounts Sharing::counts() const { return {exchange_->hits, exchange_->refused, exchange_->uploaded}; }
void Sharing::wait_for_uploads() { exchange_->wait_until_idle(); }

std::shared_future<bool> Sharing::fetch(std::vector<Hash> keys) {
  const auto wanted = std::make_shared<LookUp>(LookUp{std::move(keys)});
  std::shared_future<bool> found = wanted->found.get_future();
  exchange_->post([exchange = exchange_.get(), wanted] { exchange->look_up(wanted); });
  return found;
}

void Sharing::offer(std::span<const Hash> keys, Age age) {
  if (keys.empty() || std::ranges::all_of(options().remotes, &Remote::is_read_only)) return;
  exchange_->post([exchange = exchange_.get(), copy = std::vector(keys.begin(), keys.end()), age] {
    for (const Hash& key : copy) exchange->offer(key, age);
  });
}

void Sharing::catch_up(std::span<const Hash> keys) {
  if (std::ranges::all_of(options().remotes, &Remote::is_read_only) ||
      (!options().trust.own_key && !options().trust.allows_unsigned))
    return;
  const Hash name = hash_bytes("was silent " + options().fingerprint().hex());
  if (age_of(cache_, name) < rest_after_silence) return;
  const int64_t start = wall_clock();
  const uint64_t before = counts().uploaded;
  offer(keys, Age::old);
  wait_for_uploads();
  if (counts().uploaded == before && wall_clock() - start > noticeable_wait)
    cache_.remember({{{name, serialize(wall_clock())}}});
}

}  // namespace baker::cache
