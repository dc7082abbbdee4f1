// One mistake in a header gives the same diagnostic in hundreds of permutations. This merges them into one.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "baker/engine/outcome.hpp"
#include "config/permutations.hpp"

namespace baker::engine {

/// The permutations of one shader that a message applies to.
struct Affected {
  std::string shader;
  uint64_t count = 0;
  uint64_t total = 0;
  std::vector<config::AxisChoice> shared;  ///< The values that they all have, and some others lack.
  std::string example;                     ///< The values of one of them, for when they share none.
  std::vector<std::string> labels;         ///< The first few that they have.
  std::vector<std::string> backends;       ///< Those in which the rest of this holds.
};

struct Problem {
  Diagnostic diagnostic;  ///< Its path can be opened from the working folder, as can those of the annotation.
  std::vector<Affected> affected;
  Annotation annotation;     ///< That of the first permutation with this diagnostic.
  std::string virtual_file;  ///< Its path below a mount, if it is in one.

  /// Replaces each of those paths.
  void change_paths(const std::function<std::string(const std::string&)>& change);
};

/// From a message of an outcome, whose paths are relative to the project. It affects no permutation yet.
Problem to_problem(const config::Project& project, const AnnotatedDiagnostic& message);

/// The distinct messages of a shader's permutations, in the order in which they first appear.
std::vector<Problem> find_problems(const config::Project& project, const config::Shader& shader,
                                   std::span<const config::Permutation> permutations,
                                   std::span<const Outcome> outcomes);

/// For messages that are about no permutation.
std::vector<Problem> as_problems(std::span<const Diagnostic> diagnostics);

bool has_error(std::span<const Problem> problems);

/// Joins the problems that several shaders have in common.
std::vector<Problem> merge_problems(std::vector<Problem> problems);

/// The permutations that it affects, each line with a line break and an indent before it.
std::string describe_affected(const Problem& problem);

}  // namespace baker::engine
