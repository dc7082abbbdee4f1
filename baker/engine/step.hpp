// A step is a pure function from hashed inputs and options to artifacts and diagnostics. batch.hpp takes
// steps through the cache and the workers without knowing what kind they are.
#pragma once

#include <memory>
#include <span>

#include "compiler/job.hpp"
#include "support/annotation.hpp"

namespace baker::engine {

struct StepKeys {
  Hash result;  ///< The cache key.
  Hash job;     ///< One job makes the results of all the steps that have this in common.
};

/// What is known of a step before it runs.
struct StepPlan {
  /// `shared` ignores line numbers, so an edit that only moves lines keeps it. A result that has diagnostics
  /// names lines, and is stored under `exact`.
  StepKeys shared;
  StepKeys exact;
  std::vector<Diagnostic> diagnostics;  ///< With an error among them, the step fails without running.
  std::vector<ArtifactRef> inputs;      ///< Those that come from the step before.
  uint32_t cost = 0;                    ///< The costliest jobs start first.
  bool is_shareable = true;             ///< False if its result will hold source text or names.
  bool is_cacheable = true;             ///< False if its keys may also stand for another result.

  const StepKeys& keys(bool is_exact) const { return is_exact ? exact : shared; }
};

/// A step reads its inputs and makes its plan when it is constructed.
class Step {
 public:
  virtual ~Step() = default;

  const StepPlan& plan() const { return plan_; }

  /// A step that depends on the results of other items makes its plan here instead, and returns false until
  /// it can.
  virtual bool try_to_plan() { return true; }
  /// Whether other items depend on the bytes of this artifact of its result. `share` then gets them.
  virtual bool shares(const ArtifactRef& /*artifact*/) const { return false; }
  virtual void share(const std::vector<ArtifactRef>& /*result*/, std::span<const Artifact> /*loaded*/) const {
  }

  /// What its job is called in a trace.
  virtual const char* verb() const { return "compile"; }

  /// A job for the steps with this one's job key. Each of them with a result of its own then adds its output.
  virtual Job make_job(std::vector<Artifact> inputs) const = 0;
  virtual void add_output(Job& /*job*/) const {}

  /// The step that depends on this one's result, if there is one.
  virtual std::unique_ptr<Step> after_success(const std::vector<ArtifactRef>& /*result*/) const {
    return nullptr;
  }
  /// The step to try in this one's place when its job reports errors, if there is one.
  virtual std::unique_ptr<Step> after_errors() const { return nullptr; }

  /// The diagnostics of its plan and its job, as they are to be shown.
  virtual std::vector<AnnotatedDiagnostic> annotate(
      const std::vector<Diagnostic>& diagnostics,
      const std::vector<glsl::SourceError>& /*native_errors*/) const {
    return without_annotations(diagnostics);
  }

 protected:
  StepPlan plan_;
};

}  // namespace baker::engine
