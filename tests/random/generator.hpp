// Random compute shaders whose result is fully defined.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace baker::test {

struct RandomProgram {
  std::string preamble;
  /// What keeps the behaviour defined shares a line with a brace. So if the program still compiles without a
  /// line, or without a whole block, it is still defined.
  std::vector<std::string> lines;
  std::vector<uint32_t> input;  ///< For `run_compute`.

  std::string text() const;
};

/// A seed gives the same program on every machine. It has one specialization constant, a uint with id 0.
RandomProgram random_program(uint64_t seed);

/// Deletes lines and blocks for as long as the rest is `still_failing`.
RandomProgram reduce(RandomProgram program, const std::function<bool(const RandomProgram&)>& still_failing);

}  // namespace baker::test
