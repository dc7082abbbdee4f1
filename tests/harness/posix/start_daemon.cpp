#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/posix/kernel.hpp"
#include "tests/harness/running_daemon.hpp"

namespace baker::test {

std::string RunningDaemon::start(const Scratch& folder, const std::string& token, const std::string& flags,
                                 const std::string& launcher) {
  const std::string program = program_path("baker");
  const std::string root = folder.path();
  const std::string script =
      R"(cd "$1" && export XDG_RUNTIME_DIR="$1/run" XDG_CONFIG_HOME="$1/.." XDG_CACHE_HOME="$1/.." &&
                          export BAKER_TOKEN="$2" && exec )" +
      launcher + R"( "$0" serve --json -j2 --cache cache.db $3 2>daemon.log)";
  int ends[2];
  if (::pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
  const FileDescriptor output(ends[0]);
  process_ = ::fork();
  if (process_ == 0) {
    ::dup2(ends[1], STDOUT_FILENO);
    ::execlp("sh", "sh", "-c", script.c_str(), program.c_str(), root.c_str(), token.c_str(), flags.c_str(),
             nullptr);
    ::_exit(127);
  }
  ::close(ends[1]);
  std::string line;
  for (char letter = 0;
       letter != '\n' && posix::uninterrupted([&] { return ::read(output.number(), &letter, 1); }) == 1;)
    line += letter;
  return line;
}

int RunningDaemon::stop() {
  int status = -1;
  if (process_ > 0 && ::kill(process_, SIGTERM) == 0) ::waitpid(process_, &status, 0);
  process_ = 0;
  return status;
}

}  // namespace baker::test
