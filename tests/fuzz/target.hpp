// libFuzzer's entry point. Each program includes this once, and defines `try_input`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

void try_input(std::string_view bytes);

inline void must_hold(bool condition) {
  if (!condition) std::abort();
}

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
