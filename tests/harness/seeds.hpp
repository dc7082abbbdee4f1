// The seeds of a property test. A long run, or one that repeats a failure, sets them in the environment.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <ranges>
#include <string>

namespace baker::test {

/// `usual_count` seeds from 1. BAKER_TEST_SEED moves the first, BAKER_TEST_SCALE multiplies their number, and
/// BAKER_TEST_COUNT sets it outright.
inline auto seeds(uint32_t usual_count) {
  const auto setting = [](const char* name, uint64_t otherwise) -> uint64_t {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
  };
  const uint64_t first = setting("BAKER_TEST_SEED", 1);
  return std::views::iota(first,
                          first + setting("BAKER_TEST_COUNT", usual_count * setting("BAKER_TEST_SCALE", 1)));
}

}  // namespace baker::test
