#pragma once

#include <string>

#include "compiler/backend.hpp"
#include "support/shader_kinds.hpp"

namespace baker {

enum class Warnings : uint8_t { show, hide, as_errors };

/// Everything besides the source that decides a compile's result. Keys are made from all of its fields.
struct CompileOptions {
  Stage stage = Stage::vert;
  Target target = Target::vulkan1_0;
  std::string entry = "main";  ///< The entry point's name in the binary. In GLSL the function is `main`.
  bool auto_bind = false;
  bool auto_locations = false;
  Warnings warnings = Warnings::show;
  /// Its `debug` holds for the front end too. Where its `target` is empty, the one above is used.
  BackendOptions backend;

  bool operator==(const CompileOptions&) const = default;
};

}  // namespace baker
