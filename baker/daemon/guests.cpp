#include "baker/daemon/guests.hpp"

#include <algorithm>
#include <sstream>

#include "support/files.hpp"

namespace baker::daemon {
namespace {

constexpr size_t shortest_token = 16;
constexpr double seconds_saved_up = 10;

}  // namespace

bool Guest::admits_request(uint32_t per_second) {
  const auto now = std::chrono::steady_clock::now();
  spent = std::max(
      0.0, spent - per_second * std::chrono::duration<double>(now - std::exchange(latest, now)).count());
  if (spent + 1 > per_second * seconds_saved_up) return false;
  ++spent;
  return true;
}

Result<std::vector<Guest>> read_guests(const std::string& path) {
  const Result<std::string> text = read_file(path);
  if (!text) return failure_of(text);
  std::vector<Guest> guests;
  std::istringstream lines{std::string(without_bom(*text))};
  size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    Guest guest;
    std::string right;
    std::string more;
    if (!(words >> guest.name) || guest.name.starts_with('#')) continue;
    if (!(words >> right >> guest.token) || words >> more || (right != "read" && right != "write"))
      return fail("{}:{}: expected a name, 'read' or 'write', and a token", path, number);
    if (guest.token.size() < shortest_token || std::ranges::count(guests, guest.token, &Guest::token) != 0)
      return fail("{}:{}: each token must be another, of at least {} characters", path, number,
                  shortest_token);
    guest.may_write = right == "write";
    guests.push_back(std::move(guest));
  }
  return guests;
}

}  // namespace baker::daemon
