// Authorizes HTTP requests. The token keeps out other users; Host and Origin keep out pages in this user's
// browser.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baker/daemon/http.hpp"
#include "baker/daemon/remote_clients.hpp"

namespace baker::daemon {

struct Authorization {
  std::string token;
  std::vector<std::string> host_names;  ///< Beside localhost and numeric addresses.
  std::vector<std::string> origins;     ///< The sites whose pages may ask, beside the daemon's own.

  std::vector<RemoteClient> remote_clients;
  uint32_t max_requests_per_second = 5000;

  /// A 401, 403 or 429, unless the request may go on. For the server's own thread.
  std::optional<Response> refuse(const Request& request);
  /// Whether the request comes from a page of one of `origins`.
  bool is_from_allowed_site(const Request& request) const;
  /// Whether a request with this head may have a body the size of a shared entry.
  bool allows_large_body(const Request& head) const;
};

}  // namespace baker::daemon
