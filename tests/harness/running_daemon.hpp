// A real `baker serve`, and a client that speaks to it over a socket.
#pragma once

#include <memory>
#include <string>

#include "tests/harness/scratch.hpp"
#include "tests/harness/socket.hpp"

namespace baker::test {

struct Reply {
  int status = 0;
  std::string head;
  std::string body;

  std::string header(const std::string& name) const;
};

/// Serves the baker.yaml of a folder on a free port. Its messages go to daemon.log there. Failures throw.
class RunningDaemon {
 public:
  /// With an empty token, the daemon chooses one. `flags` are more of serve's, with spaces between them.
  /// `launcher` is the start of a shell command that ends by running its arguments. On Windows it can
  /// only be `env NAME=VALUE...`.
  explicit RunningDaemon(const Scratch& folder, const std::string& token = "", const std::string& flags = "",
                         const std::string& launcher = "");
  ~RunningDaemon();
  RunningDaemon(const RunningDaemon&) = delete;
  RunningDaemon& operator=(const RunningDaemon&) = delete;

  const std::string& address_file() const { return address_file_; }
  const std::string& token() const { return token_; }
  int port() const { return port_; }
  int process() const { return process_; }

  /// A socket that has sent these bytes.
  Socket open(const std::string& bytes) const;
  /// Sends these very bytes, and reads until the daemon closes the connection.
  Reply send(const std::string& bytes) const;
  /// With the token. Each of `headers` ends with CRLF.
  Reply get(const std::string& target, const std::string& headers = "") const;

  Reply post(const std::string& target) const;
  std::string request(const char* method, const std::string& target, const std::string& headers = "") const;

  /// Sends SIGTERM and returns the wait status. On Windows it kills the daemon.
  int stop();

 private:
  /// Returns the first line that it prints, or nothing if it ends without one.
  std::string start(const Scratch& folder, const std::string& token, const std::string& flags,
                    const std::string& launcher);

  std::shared_ptr<void> child_;  ///< On Windows.
  int process_ = 0;
  int port_ = 0;
  std::string address_file_;
  std::string token_;
};

/// The command, such that it sees the address file and the usage log of a `RunningDaemon`, and not those of
/// the user's own daemon.
inline std::vector<std::string> beside_daemon(const Scratch& folder,
                                              const std::vector<std::string>& command) {
  std::vector<std::string> words{"env", "BAKER_URL=", "BAKER_TOKEN=",
                                 (is_windows ? "LOCALAPPDATA=" : "XDG_RUNTIME_DIR=") + folder.path("run")};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace baker::test
