// Random shaders whose result is fully defined.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/shader_kinds.hpp"

namespace baker::test {

/// What a program may contain beside the plain grammar. With none, it is a compute shader for `run_compute`.
struct Features {
  bool shapes = false;  ///< What the passes on branches, loops, calls and value ranges look for.
  bool rounding = false;
  bool images = false;
  bool subgroups = false;
  bool barriers = false;
  bool derivatives = false;  ///< Makes a fragment shader, so it excludes `barriers`.
  /// With calls inlined. Lavapipe's compile time grows with it.
  int max_statements = 90;
};

struct RandomProgram {
  std::string preamble;
  /// What keeps the behaviour defined shares a line with a brace. So if the program still compiles without a
  /// line, or without a whole block, it is still defined.
  std::vector<std::string> lines;
  std::vector<uint32_t> input;  ///< The buffer's content.
  Features features;
  uint32_t invocations = 1;

  Stage stage() const { return features.derivatives ? Stage::frag : Stage::comp; }
  std::string text() const;
};

/// A seed gives the same program on every machine. It has one specialization constant, a uint with id 0.
RandomProgram random_program(uint64_t seed, const Features& features = {});

/// Deletes lines and blocks for as long as the rest is `still_failing`.
RandomProgram reduce(RandomProgram program, const std::function<bool(const RandomProgram&)>& still_failing);

}  // namespace baker::test
