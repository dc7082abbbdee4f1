// What a call prints and writes, with glslc's names, formats and words.
#pragma once

#include "baker/engine/project_files.hpp"
#include "baker/glslc/call.hpp"

namespace baker::glslc {

/// What became of one input.
struct Compiled {
  std::vector<std::string> files;  ///< Those that were read, the input first.
  std::vector<Diagnostic> diagnostics;
  std::string output;                     ///< The binary, or the text that the mode asks for.
  std::vector<engine::KnownFile> inputs;  ///< With the paths that were looked at in vain.

  /// Whether this process sees the same files now.
  bool is_current();
};

std::optional<Stage> stage_by_extension(std::string_view path);

/// Prints `glslc: error: ...` and returns the exit status, which is the same for every failure.
int report(const Error& error);

class Outputs {
 public:
  explicit Outputs(const Call& call) : call_(call) {}

  void deliver(const Input& input, const Result<Compiled>& compiled);
  /// Prints the count of the messages, and returns the exit status.
  int finish() const;

 private:
  Result<void> write(const Input& input, const Compiled& compiled);
  Result<void> write_dependencies(const std::string& path, const Input& input,
                                  const Compiled& compiled) const;
  std::string output_path(const Input& input) const;

  const Call& call_;
  size_t warnings_ = 0;
  size_t errors_ = 0;
  bool failed_ = false;
};

}  // namespace baker::glslc
