// Who may ask. The token keeps out other users; Host and Origin keep out pages in this user's browser.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baker/daemon/http.hpp"

namespace baker::daemon {

struct Guard {
  std::string token;
  std::vector<std::string> host_names;  ///< Beside localhost and numeric addresses.

  /// A 403 or a 401, unless the request may go on.
  std::optional<Response> refuse(const Request& request) const;
};

}  // namespace baker::daemon
