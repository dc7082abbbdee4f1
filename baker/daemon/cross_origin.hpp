// CORS, for pages of the sites that `--allow-origin` names. They still need the token.
#pragma once

#include "baker/daemon/http.hpp"

namespace baker::daemon {

/// The answer to a browser that asks whether a page may send the token. That question cannot carry it.
Response preflight_response();

/// Lets the page at `origin` read the answer and its headers.
Answer shared_with(const std::string& origin, Answer answer);

}  // namespace baker::daemon
