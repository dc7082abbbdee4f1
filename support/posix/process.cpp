#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <system_error>
#include <thread>

#include "support/files.hpp"
#include "support/posix/descriptor.hpp"
#include "support/posix/kernel.hpp"
#include "support/system.hpp"

namespace baker {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t max_output_bytes = 16 << 20;
constexpr int not_started = 127;  ///< As in a shell.

Error cannot_run(const std::string& program) {
  return {fmt::format("cannot run {}: {}", program, std::generic_category().message(errno))};
}

std::vector<char*> argument_vector(std::span<const std::string> words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs after a fork in a process with threads, so it makes only system calls.
[[noreturn]] void exec_in_child(char* const* arguments, const char* folder, int output, Capture capture) {
  posix::end_program_with_parent();
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::dup2(output, STDOUT_FILENO);
  if (capture == Capture::output_and_errors) ::dup2(output, STDERR_FILENO);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  posix::close_descriptors_from(STDERR_FILENO + 1);
  if (::chdir(folder) == 0) ::execv(arguments[0], arguments);
  ::_exit(not_started);
}

/// Returns whether the other end closed in time.
bool read_all(int pipe, Clock::time_point deadline, std::string& output) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    pollfd watched{.fd = pipe, .events = POLLIN};
    if (left <= 0 || posix::uninterrupted([&] { return ::poll(&watched, 1, static_cast<int>(left)); }) == 0)
      return false;
    char buffer[1 << 14];
    const ssize_t count = posix::uninterrupted([&] { return ::read(pipe, buffer, sizeof buffer); });
    if (count <= 0) return true;
    if (output.size() < max_output_bytes) output.append(buffer, count);
  }
}

/// A program may close its output and then hang. The process is left for `waitpid` to collect.
bool ends_by(int process, Clock::time_point deadline) {
  for (std::chrono::microseconds pause(50); Clock::now() < deadline; pause += pause / 4) {
    siginfo_t ended{};
    if (::waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) return true;
    std::this_thread::sleep_until(std::min(Clock::now() + pause, deadline));
  }
  return false;
}

}  // namespace

Result<Finished> run_program(std::span<const std::string> words, std::chrono::seconds timeout,
                             const Path& folder, Capture capture) {
  const std::vector<char*> arguments = argument_vector(words);
  int ends[2];
  if (::access(arguments[0], X_OK) != 0 || !posix::make_pipe(ends))
    return std::unexpected(cannot_run(words[0]));
  const FileDescriptor reading(ends[0]);
  FileDescriptor writing(ends[1]);
  const int process = ::fork();
  if (process < 0) return std::unexpected(cannot_run(words[0]));
  if (process == 0) exec_in_child(arguments.data(), folder.c_str(), writing.number(), capture);
  writing = FileDescriptor();

  Finished finished;
  const Clock::time_point deadline = Clock::now() + timeout;
  const bool in_time = read_all(reading.number(), deadline, finished.output) && ends_by(process, deadline);
  if (!in_time) ::kill(process, SIGKILL);
  int status = 0;
  if (posix::uninterrupted([&] { return ::waitpid(process, &status, 0); }) < 0)
    return std::unexpected(cannot_run(words[0]));
  if (!in_time) return fail("{} was stopped after {} s", words[0], timeout.count());
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return finished;
}

Error replace_process(std::span<const std::string> words) {
  ::execv(words[0].c_str(), argument_vector(words).data());
  return cannot_run(words[0]);
}

std::vector<Path> places_on_path(const std::string& name) {
  if (name.contains('/')) return {absolute_path(name)};
  std::vector<Path> places;
  std::istringstream folders(environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (Path(folder).is_absolute()) places.push_back(Path(folder) / name);
  }
  return places;
}

bool is_script(const Path& program) { return read_start_of_file(program, 2) == "#!"; }

}  // namespace baker
