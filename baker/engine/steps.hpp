// The kinds of step: a compile, the linking of its result, and a translation to another format.
#pragma once

#include "baker/engine/links.hpp"
#include "baker/engine/step.hpp"
#include "compiler/source/preprocessor.hpp"

namespace baker::engine {

/// Preprocesses a source, and compiles it with one specialization.
class CompileStep : public Step {
 public:
  struct Source {
    Preprocessor* preprocessor = nullptr;
    /// A request is large and quick to make, so it is made each time that it is needed.
    std::function<SourceRequest()> request;
    const CompileOptions* options = nullptr;
    Specialization specialization;
    bool may_prune = true;
    /// Leaves the messages as glslang gave them, which is what glslc prints.
    bool keeps_glslang_text = false;
    bool is_retry = false;                        ///< It is the step that `after_errors` gave.
    std::shared_ptr<const ExternalCompiler> dxc;  ///< Needed where `translates_with_dxc` is true.
    LinkedStage* stage = nullptr;                 ///< Null unless linking concerns it.
  };

  explicit CompileStep(Source source);

  const std::shared_ptr<const SourceSummary>& summary() const { return summary_; }

  Job make_job(std::vector<Artifact> inputs) const override;
  void add_output(Job& job) const override;
  bool shares(const ArtifactRef& artifact) const override;
  void share(const std::vector<ArtifactRef>& result, std::span<const Artifact> loaded) const override;

  /// Linking, or a translation, if either is asked for.
  std::unique_ptr<Step> after_success(const std::vector<ArtifactRef>& result) const override;
  /// A pruned source is compiled again whole, and dxc is given the files in place of our tokens, so that the
  /// errors are those that glslc or dxc would give.
  std::unique_ptr<Step> after_errors() const override;
  std::vector<AnnotatedDiagnostic> annotate(
      const std::vector<Diagnostic>& diagnostics,
      const std::vector<glsl::SourceError>& native_errors) const override;

 private:
  SourceRequest request() const;
  CompileOptions compile_options() const;

  Source source_;
  std::shared_ptr<const SourceSummary> summary_;
};

/// Waits for the stage's partners. Its key holds only their varyings, so most edits to them link nothing.
class LinkStep : public Step {
 public:
  LinkStep(CompileStep::Source source, std::vector<ArtifactRef> inputs, bool is_shareable);

  bool try_to_plan() override;
  bool shares(const ArtifactRef& artifact) const override;
  void share(const std::vector<ArtifactRef>& result, std::span<const Artifact> loaded) const override;
  const char* verb() const override { return "link"; }
  Job make_job(std::vector<Artifact> inputs) const override;
  std::unique_ptr<Step> after_success(const std::vector<ArtifactRef>& result) const override;

 private:
  CompileStep::Source source_;
  LinkJob job_;  ///< Without its inputs.
};

/// Its key is made from the hashes of its inputs, so an edit that leaves the SPIR-V alone translates nothing.
class TranslateStep : public Step {
 public:
  TranslateStep(const CompileOptions& options, const ExternalCompiler* dxc, std::vector<ArtifactRef> inputs,
                bool is_shareable);

  const char* verb() const override { return "translate"; }
  Job make_job(std::vector<Artifact> inputs) const override;

 private:
  TranslateJob job_;  ///< Without its inputs.
};

/// Whether the options ask for DXIL by way of SPIR-V.
bool translates_with_dxc(const CompileOptions& options);

/// The format of the code that a permutation with these options ends as.
std::string_view code_format(const CompileOptions& options);

}  // namespace baker::engine
