// What became of one permutation.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "support/annotation.hpp"
#include "support/artifact.hpp"

namespace baker::engine {

enum class Origin : uint8_t {
  unfinished,  ///< The bake was cancelled first, or only looked in the cache.
  failed,
  cached,
  compiled,
  duplicate,  ///< Another permutation of this bake has the same key, and that one was compiled.
  left_out,   ///< It belongs to another shard.
};

struct Outcome {
  Origin origin = Origin::unfinished;
  /// Permutations with equal keys compile to the same bytes. It is known once the permutation is planned.
  Hash key;
  std::vector<Hash> entries;           ///< The cache keys of the results that it took, one for each step.
  std::vector<ArtifactRef> artifacts;  ///< Empty unless it succeeded.
  float seconds = 0;                   ///< The CPU time of its steps when they ran. Zero if that is unknown.
  std::shared_ptr<const std::vector<AnnotatedDiagnostic>> messages;  ///< Null when there is none.
  std::string fell_back_on;  ///< The construct that made `auto` leave it to glslang, if there was one.

  bool succeeded() const { return origin >= Origin::cached && origin <= Origin::duplicate; }

  /// The content hashes of the code and of the reflection, or `Hash{}` for none.
  Hash code() const { return artifacts.empty() ? Hash{} : artifacts.front().content; }
  Hash reflection() const {
    const ArtifactRef* found = find_artifact(artifacts, reflection_format);
    return found != nullptr ? found->content : Hash{};
  }

  /// Their paths are relative to the project.
  std::span<const AnnotatedDiagnostic> annotated() const {
    return messages ? std::span(*messages) : std::span<const AnnotatedDiagnostic>();
  }
  std::vector<Diagnostic> diagnostics() const {
    std::vector<Diagnostic> plain;
    for (const AnnotatedDiagnostic& each : annotated()) plain.push_back(each.diagnostic);
    return plain;
  }
  bool has(DiagnosticKind kind) const {
    return std::ranges::any_of(annotated(),
                               [&](const AnnotatedDiagnostic& each) { return each.diagnostic.kind == kind; });
  }
};

struct Counts {
  uint64_t permutations = 0;
  uint64_t compiled = 0;  ///< Runs of a front end.
  uint64_t cached = 0;    ///< Permutations that were in the cache.
  uint64_t failed = 0;
  uint64_t unoptimized = 0;
  uint64_t not_checkable = 0;  ///< Of those that failed.
  uint64_t fell_back = 0;      ///< Of the runs of a front end, those that `auto` left to glslang.
  uint64_t translated = 0;     ///< Runs of a translation.
};

}  // namespace baker::engine
