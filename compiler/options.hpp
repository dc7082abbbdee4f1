#pragma once

#include <string>

#include "compiler/backend.hpp"
#include "support/diagnostic.hpp"
#include "support/shader_kinds.hpp"

namespace baker {

enum class Warnings : uint8_t { show, hide, as_errors };

inline void apply_warning_policy(Warnings policy, std::vector<Diagnostic>& diagnostics) {
  const auto is_warning = [](const Diagnostic& each) { return each.severity == Severity::warning; };
  if (policy == Warnings::hide) std::erase_if(diagnostics, is_warning);
  for (Diagnostic& each : diagnostics) {
    if (policy == Warnings::as_errors && is_warning(each)) each.severity = Severity::error;
  }
}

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
