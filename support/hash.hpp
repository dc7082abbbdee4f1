#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace baker {

/// An XXH3-128 value. It tells contents apart, but does not resist forgery.
struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;

  /// 32 lower-case digits, as `xxh128sum` prints them.
  std::string hex() const;
  static std::optional<Hash> from_hex(std::string_view digits);

  auto operator<=>(const Hash&) const = default;
};

Hash hash_bytes(std::string_view bytes);

}  // namespace baker

template <>
struct std::hash<baker::Hash> {
  size_t operator()(const baker::Hash& value) const noexcept { return value.low; }
};
