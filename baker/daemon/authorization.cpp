#include "baker/daemon/authorization.hpp"

#include <algorithm>

#include "baker/daemon/http_server.hpp"
#include "baker/daemon/remote_cache.hpp"
#include "config/words.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace baker::daemon {
namespace {

bool carries(const Request& request, const std::string& token) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string given = request.header("authorization");
  return equals_ignoring_case(given.substr(0, scheme.size()), scheme) &&
         equals_secret(given.substr(scheme.size()), token);
}

std::string without_port(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.rfind(':'));
}

}  // namespace

std::optional<Response> Authorization::refuse(const Request& request) {
  // This prevents DNS rebinding: a site can point its own name at this machine, but cannot send a numeric
  // Host.
  const std::string host = request.header("host");
  const std::string name = without_port(host);
  const auto is_named = [&](std::string_view known) { return equals_ignoring_case(name, known); };
  if (!host.empty() && !is_numeric_host(name) && !is_named("localhost") &&
      std::ranges::none_of(host_names, is_named)) {
    return refusal(403, "the daemon is not " + quote(name) + "; name it with --allow-host if it is");
  }
  if (const std::string origin = request.header("origin"); !origin.empty() && origin != "http://" + host &&
                                                           origin != "https://" + host &&
                                                           !is_from_allowed_site(request)) {
    return refusal(403, "pages from " + quote(origin) +
                            " may not ask the daemon; name that site with --allow-origin if they should");
  }
  if (carries(request, token)) return std::nullopt;
  for (RemoteClient& client : remote_clients) {
    if (!carries(request, client.token)) continue;
    if (!request.target.starts_with(remote_cache_path))
      return refusal(403, "this token is only for the shared cache");
    if (request.method == "PUT" && !client.may_write) return refusal(403, "this token may only read");
    if (client.admits_request(max_requests_per_second)) return std::nullopt;
    return refusal(429, fmt::format("{} is past the limit of {} requests a second", client.name,
                                    max_requests_per_second));
  }
  Response response = refusal(401, "send the daemon's token as 'Authorization: Bearer TOKEN'");
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

bool Authorization::is_from_allowed_site(const Request& request) const {
  const std::string origin = request.header("origin");
  return !origin.empty() && std::ranges::any_of(origins, [&](const std::string& each) {
    return each == origin || each == origin + '/';
  });
}

bool Authorization::allows_large_body(const Request& head) const {
  return head.method == "PUT" && head.target.starts_with(remote_cache_path) &&
         (carries(head, token) || std::ranges::any_of(remote_clients, [&](const RemoteClient& client) {
            return client.may_write && carries(head, client.token);
          }));
}

}  // namespace baker::daemon
