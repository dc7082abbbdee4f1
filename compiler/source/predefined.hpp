// The macros that glslang and dxc define by themselves. They depend on the release, the stage, the target and
// the version of the language, so they are asked for one by one, when a shader first mentions a name that
// could be one.
#pragma once

#include <map>
#include <mutex>

#include "compiler/source/request.hpp"

namespace baker::source {

/// Asks the glslang in this process. The value is empty if there is no such macro.
std::string ask_glslang(const std::string& name, const std::string& version, const CompileOptions& options);

/// Asks the compiler that the probe's options name.
Result<std::string> answer(const MacroProbe& probe);

/// The line that starts such a question. It is empty for HLSL.
std::string version_line(const std::string& version, const CompileOptions& options);

/// Asks each question once, unless known_macros.hpp has the answer.
class PredefinedMacros {
 public:
  explicit PredefinedMacros(MacroProber prober) : prober_(std::move(prober)) {}

  /// `version` is what follows `#version`.
  Result<std::string> value_of(std::string_view name, const std::string& version,
                               const CompileOptions& options);
  Result<std::string> value_in_dxc(std::string_view name, const ExternalCompiler& dxc,
                                   const CompileOptions& options);

 private:
  Result<std::string> ask(const Hash& key, const MacroProbe& probe);

  MacroProber prober_;
  std::mutex mutex_;
  std::map<Hash, Result<std::string>> answers_;
};

}  // namespace baker::source
