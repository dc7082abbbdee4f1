// Where a server listens.
#pragma once

#include <cstdint>
#include <string>

#include "support/result.hpp"

namespace baker::daemon {

struct Address {
  std::string host;  ///< Numeric.
  uint16_t port = 0;

  /// From "127.0.0.1:8080", "[::1]:8080" or "localhost:8080".
  static Result<Address> parse(const std::string& text);
  bool is_loopback() const;
};

bool is_numeric_host(const std::string& host);

}  // namespace baker::daemon
