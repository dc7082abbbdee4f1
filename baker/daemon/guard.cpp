#include "baker/daemon/guard.hpp"

#include <algorithm>

#include "baker/daemon/http_server.hpp"
#include "config/words.hpp"
#include "support/secrets.hpp"

namespace baker::daemon {
namespace {

bool equals_in_any_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.rfind(':'));
}

}  // namespace

std::optional<Response> Guard::refuse(const Request& request) const {
  // A site can point its own name at this machine, but cannot make a browser send a number as the host.
  const std::string host = request.header("host");
  const std::string name = without_port(host);
  const auto is_named = [&](std::string_view known) { return equals_in_any_case(name, known); };
  if (!host.empty() && !is_numeric_host(name) && !is_named("localhost") &&
      std::ranges::none_of(host_names, is_named)) {
    return refusal(403, "the daemon is not " + config::quote(name) + "; name it with --allow-host if it is");
  }
  if (const std::string origin = request.header("origin");
      !origin.empty() && origin != "http://" + host && origin != "https://" + host) {
    return refusal(403, "pages from " + config::quote(origin) + " may not ask the daemon");
  }
  constexpr std::string_view scheme = "Bearer ";
  const std::string given = request.header("authorization");
  if (equals_in_any_case(given.substr(0, scheme.size()), scheme) &&
      equals_secret(given.substr(scheme.size()), token)) {
    return std::nullopt;
  }
  Response response = refusal(401, "send the daemon's token as 'Authorization: Bearer TOKEN'");
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace baker::daemon
