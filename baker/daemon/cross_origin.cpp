#include "baker/daemon/cross_origin.hpp"

namespace baker::daemon {
namespace {

Response with_headers_for(const std::string& origin, Response response) {
  response.headers.emplace_back("Access-Control-Allow-Origin", origin);
  response.headers.emplace_back("Access-Control-Expose-Headers", "*");
  response.headers.emplace_back("Vary", "Origin");
  return response;
}

}  // namespace

Response preflight_response() {
  return {.headers = {{"Access-Control-Allow-Headers", "Authorization, If-None-Match, Last-Event-ID"},
                      {"Access-Control-Max-Age", "600"}}};
}

Answer shared_with(const std::string& origin, Answer answer) {
  auto* deferred = std::get_if<Deferred>(&answer);
  if (deferred == nullptr) return with_headers_for(origin, std::get<Response>(std::move(answer)));
  return Deferred{[origin, make = std::move(deferred->make)] { return with_headers_for(origin, make()); },
                  deferred->compiles};
}

}  // namespace baker::daemon
