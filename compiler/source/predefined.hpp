// The macros that glslang defines by itself. They depend on its release, the stage, the target and the
// GLSL version, so they are asked for one by one, when a shader first mentions a name that could be one.
#pragma once

#include <mutex>
#include <unordered_map>

#include "compiler/source/request.hpp"

namespace baker::source {

class PredefinedMacros {
 public:
  explicit PredefinedMacros(PredefinedMemo memo) : memo_(std::move(memo)) {}

  /// Empty if there is no such macro. `version` is what follows `#version`.
  std::string value_of(std::string_view name, const std::string& version, const CompileOptions& options);

 private:
  PredefinedMemo memo_;
  std::mutex mutex_;
  std::unordered_map<Hash, std::string> answers_;
};

}  // namespace baker::source
