#pragma once

#include <filesystem>

#include "tests/harness/project.hpp"

namespace baker::test {

/// A copy of examples/unreal.
struct Game : Project {
  Game() {
    using enum std::filesystem::copy_options;
    std::filesystem::copy(source_path("examples/unreal"), path(), recursive | overwrite_existing);
  }

  static std::string shader(const std::string& name) { return "Plugins/Ripples/Shaders/Private/" + name; }
};

}  // namespace baker::test
