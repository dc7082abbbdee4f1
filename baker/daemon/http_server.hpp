// An HTTP/1.1 server on a loopback address. It keeps Boost, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "support/result.hpp"

namespace baker::daemon {

struct Request {
  std::string method;
  std::string target;                          ///< The path and the query, still percent-encoded.
  std::map<std::string, std::string> headers;  ///< Names in lower case.

  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct Response {
  unsigned status = 200;
  std::map<std::string, std::string> headers;
  std::string body;
};

struct Address {
  std::string host;  ///< A numeric loopback address.
  uint16_t port = 0;

  /// From "127.0.0.1:8080", "[::1]:8080" or "localhost:8080". Refuses what other machines could reach.
  static Result<Address> parse(const std::string& text);
  std::string url() const;
};

class HttpServer {
 public:
  /// Called on several threads at once, and may block.
  using Handler = std::function<Response(const Request&)>;

  /// From here on, clients can connect, and SIGINT and SIGTERM are kept for `run`.
  static Result<std::unique_ptr<HttpServer>> listen(const Address& address);
  virtual ~HttpServer() = default;

  /// With the port that the system chose, when port 0 was asked for.
  virtual Address address() const = 0;

  /// Serves until SIGINT or SIGTERM, and returns once no handler runs. A second signal ends the process.
  virtual void run(const Handler& handler, unsigned handler_threads) = 0;
};

}  // namespace baker::daemon
