#include "baker/daemon/glslc_service.hpp"

#include <filesystem>

#include "baker/glslc/ask_daemon.hpp"
#include "baker/glslc/compile.hpp"
#include "baker/glslc/shortcut.hpp"
#include "compiler/job.hpp"
#include "support/messages.hpp"
#include "support/secrets.hpp"
#include "support/serialize.hpp"
#include "support/system.hpp"

namespace baker::daemon {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds patience_for_a_request(2);

class DaemonWorkers : public engine::OtherWorkers {
 public:
  DaemonWorkers(engine::Engine& engine, std::function<bool()> cancelled)
      : engine_(engine), cancelled_(std::move(cancelled)) {}

  bool run(const Job& job, Result<JobResult>& result) override {
    result = engine_.run_job(job, cancelled_);
    failed |= !result;
    return true;
  }

  bool failed = false;  ///< Perhaps only because of the daemon's own limits.

 private:
  engine::Engine& engine_;
  std::function<bool()> cancelled_;
};

}  // namespace

Result<std::unique_ptr<GlslcService>> GlslcService::start(engine::Engine& engine, Shared shared,
                                                          unsigned threads) {
  if (!glslc::is_program_unchanged()) return fail("its program has been replaced");
  const std::string folder = glslc::socket_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  fs::permissions(folder, fs::perms::owner_all, error);
  if (error) return fail("cannot keep {} private: {}", folder, error.message());
  const Result<std::string> unique = random_token();
  if (!unique) return failure_of(unique);
  const std::string name = glslc::program_name(own_program).hex() + '-' + unique->substr(0, 8);
  Result<Descriptor> listener = listen_locally(folder, name);
  if (!listener) return failure_of(listener);
  return std::make_unique<GlslcService>(engine, std::move(shared), threads, std::move(*listener),
                                        folder + '/' + name);
}

GlslcService::GlslcService(engine::Engine& engine, Shared shared, unsigned threads, Descriptor listener,
                           std::string path)
    : engine_(engine), shared_(std::move(shared)), listener_(std::move(listener)), path_(std::move(path)) {
  for (unsigned started = 0; started < threads; ++started) {
    threads_.emplace_back([this] {
      while (const Descriptor caller = accept_locally(listener_)) serve(caller);
    });
  }
}

GlslcService::~GlslcService() {
  stopping_ = true;
  std::error_code ignored;
  fs::remove(path_, ignored);
  stop_listening(listener_);
}

std::shared_ptr<cache::Cache> GlslcService::cache_at(const std::string& path) {
  const uint64_t inode = stamp_of(path).value_or(FileStamp{}).inode;
  const std::scoped_lock lock(mutex_);
  if (!cache_ || cache_->path() != path || cache_inode_ != inode || cache_->faults() != 0)
    cache_ = std::make_shared<cache::Cache>(path, nullptr, cache::Repairs::no);
  cache_inode_ = inode;
  return cache_;
}

void GlslcService::serve(const Descriptor& caller) try {
  const int socket = caller.number();
  if (stopping_ || !glslc::is_program_unchanged() || !send_message(socket, {}) ||
      !has_news(socket, patience_for_a_request))
    return;
  const Result<glslc::Request> request = deserialize<glslc::Request>(receive_message(socket).value_or(""));
  if (!request) return;
  std::error_code unequal;
  if (request->settings &&
      (request->settings != shared_.settings || !fs::equivalent(request->cache, shared_.cache, unequal)))
    return;
  const std::shared_ptr<cache::Cache> cache = cache_at(request->cache);
  DaemonWorkers workers(engine_, [&] { return stopping_ || has_hung_up(socket); });
  engine::Engine engine({.cache = cache.get(),
                         .strict = request->task.recipe.strict,
                         .other_workers = &workers,
                         .sharing = request->settings ? shared_.sharing : nullptr});
  const Result<glslc::Compiled> compiled = glslc::compile(request->task, engine);
  if (!compiled || workers.failed) return;
  if (request->shortcut) glslc::leave_shortcut(*cache, *request->shortcut, *compiled);
  send_message(socket, serialize(*compiled));
} catch (const std::exception&) {  // The caller will meet it too, and say what it is.
}

}  // namespace baker::daemon
