#include "baker/daemon/remote_clients.hpp"

#include <algorithm>
#include <sstream>

#include "support/files.hpp"

namespace baker::daemon {
namespace {

constexpr size_t min_token_size = 16;
constexpr double burst_seconds = 10;

}  // namespace

/// A leaky bucket: each request adds one to `spent`, which drains at the allowed rate.
bool RemoteClient::admits_request(uint32_t per_second) {
  const auto now = std::chrono::steady_clock::now();
  spent = std::max(
      0.0, spent - per_second * std::chrono::duration<double>(now - std::exchange(latest, now)).count());
  if (spent + 1 > per_second * burst_seconds) return false;
  ++spent;
  return true;
}

Result<std::vector<RemoteClient>> read_remote_clients(const std::string& path) {
  const Result<std::string> text = read_file(path);
  if (!text) return failure_of(text);
  std::vector<RemoteClient> remote_clients;
  std::istringstream lines{std::string(without_bom(*text))};
  size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    RemoteClient client;
    std::string right;
    std::string more;
    if (!(words >> client.name) || client.name.starts_with('#')) continue;
    if (!(words >> right >> client.token) || words >> more || (right != "read" && right != "write"))
      return fail("{}:{}: expected a name, 'read' or 'write', and a token", path, number);
    if (client.token.size() < min_token_size ||
        std::ranges::count(remote_clients, client.token, &RemoteClient::token) != 0)
      return fail("{}:{}: each token must be another, of at least {} characters", path, number,
                  min_token_size);
    client.may_write = right == "write";
    remote_clients.push_back(std::move(client));
  }
  return remote_clients;
}

}  // namespace baker::daemon
