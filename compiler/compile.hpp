// One run of a front end, and the binaries that the back end makes from it.
#pragma once

#include <optional>
#include <vector>

#include "compiler/glsl/source_error.hpp"
#include "compiler/options.hpp"
#include "compiler/source_text.hpp"
#include "support/diagnostic.hpp"
#include "support/hash.hpp"

namespace baker {

struct CompileJob {
  SourceText source;
  CompileOptions options;
  /// One binary is made for each. With none, only the front end runs.
  std::vector<Specialization> specializations;
};

/// In seconds.
struct CompileTimes {
  double front_end = 0;
  double back_end = 0;
  double passes = 0;  ///< A part of the back end's time. The rest is reading, writing and validating.

  void operator+=(const CompileTimes& other) {
    front_end += other.front_end;
    back_end += other.back_end;
    passes += other.passes;
  }
};

struct CompileResult {
  std::vector<Diagnostic> diagnostics;  ///< The front end's.
  /// The native front end's reasons for a shader that glslang rejects too, if it gave any. They are shown in
  /// place of glslang's errors, except by `baker glslc`.
  std::vector<glsl::SourceError> native_errors;
  /// One for each specialization, in their order, with its reflection. There is none after an error.
  std::vector<std::expected<Binary, Diagnostic>> binaries;
  CompileTimes times;
  std::string pdb;  ///< Of DXIL, if the options ask for one.
};

/// Chooses the front end by `job.options`.
CompileResult run_compile(const CompileJob& job);

/// The same result, unless it needs glslang.
std::optional<CompileResult> run_compile_natively(const CompileJob& job);

/// Whether the native front end is asked first, so that glslang may not be needed.
bool tries_native_front_end(const CompileOptions& options);

inline std::string_view bytes_of(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

/// Equal for compiles that one run of the front end can serve. `source` is a `SourceSummary`'s token hash or
/// positional hash. If the native front end is tried, builds with another glslang have the same key, so a
/// result that fell back must be kept with the version of glslang that made it.
Hash compile_key(const Hash& source, const CompileOptions& options);
/// The cache key of one of that compile's binaries.
Hash specialized_key(const Hash& compile, const Specialization& specialization);

}  // namespace baker
