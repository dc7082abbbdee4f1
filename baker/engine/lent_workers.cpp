// The daemon speaks first, with an empty message, when it has a thread free. Then come a job and its result.
#include "baker/engine/lent_workers.hpp"

#include <filesystem>

#include "compiler/identity.hpp"
#include "compiler/job.hpp"
#include "support/messages.hpp"
#include "support/secrets.hpp"
#include "support/serialize.hpp"

namespace baker::engine {
namespace {

namespace fs = std::filesystem;

/// After this long, a daemon is stopped or swamped, and a cold compiler is quicker.
constexpr std::chrono::seconds patience_for_a_thread(2);
constexpr std::chrono::minutes patience_for_a_job(3);

/// Empty for a user without a home.
std::string socket_folder() {
  const std::optional<std::string> runtime = user_runtime_folder();
  return runtime ? *runtime + "/shader-baker/workers" : "";
}

std::optional<JobResult> ask(const Descriptor& daemon, const Job& job) {
  const int socket = daemon.number();
  if (!daemon || !has_news(socket, patience_for_a_thread) || !receive_message(socket)) return std::nullopt;
  if (!send_message(socket, serialize(job)) || !has_news(socket, patience_for_a_job)) return std::nullopt;
  Result<JobResult> result = deserialize<JobResult>(receive_message(socket).value_or(""));
  return result ? std::optional(std::move(*result)) : std::nullopt;
}

}  // namespace

Result<std::unique_ptr<WorkerLender>> WorkerLender::start(Engine& engine, unsigned threads) {
  const std::string folder = socket_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  fs::permissions(folder, fs::perms::owner_all, error);
  if (error) return fail("cannot keep {} private: {}", folder, error.message());
  const Result<std::string> unique = random_token();
  if (!unique) return failure_of(unique);
  const std::string name = compiler_identity_hash().hex() + '-' + unique->substr(0, 8);
  Result<Descriptor> listener = listen_locally(folder, name);
  if (!listener) return failure_of(listener);
  return std::make_unique<WorkerLender>(engine, threads, std::move(*listener), folder + '/' + name);
}

WorkerLender::WorkerLender(Engine& engine, unsigned threads, Descriptor listener, std::string path)
    : engine_(engine), listener_(std::move(listener)), path_(std::move(path)) {
  for (unsigned started = 0; started < threads; ++started) {
    threads_.emplace_back([this] {
      while (const Descriptor client = accept_locally(listener_)) serve(client);
    });
  }
}

WorkerLender::~WorkerLender() {
  stopping_ = true;
  std::error_code ignored;
  fs::remove(path_, ignored);
  stop_listening(listener_);
}

/// On any trouble it hangs up, and the client compiles for itself, under its own limits.
void WorkerLender::serve(const Descriptor& client) {
  const int socket = client.number();
  if (stopping_ || !send_message(socket, {}) || !has_news(socket, patience_for_a_thread)) return;
  const Result<Job> job = deserialize<Job>(receive_message(socket).value_or(""));
  if (!job) return;
  const Result<JobResult> result = engine_.run_job(*job, [&] { return stopping_ || has_hung_up(socket); });
  if (result) send_message(socket, serialize(*result));
}

bool BorrowedWorkers::run(const Job& job, Result<JobResult>& result) {
  if (job.options.runs_program()) return false;  // The daemon's PATH may lead to another.
  const std::string folder = socket_folder();
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != end(at); at.increment(error)) {
    const std::string name = at->path().filename();
    if (!name.starts_with(compiler_identity_hash().hex())) continue;
    if (std::optional<JobResult> answer = ask(connect_locally(folder, name), job)) {
      result = std::move(*answer);
      return true;
    }
  }
  return false;
}

}  // namespace baker::engine
