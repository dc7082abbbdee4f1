// The permutations of a project, as the items of a batch.
#pragma once

#include <map>

#include "baker/engine/engine.hpp"
#include "baker/engine/links.hpp"

namespace baker::engine {

class ProjectBatch : public BatchClient {
 public:
  /// The arguments must outlive it.
  ProjectBatch(const config::Project& project, const std::vector<Selection>& selections,
               const Control& control, MacroProber prober, bool strict);

  size_t count() const override { return summaries_.size(); }
  std::unique_ptr<Step> first_step(size_t item) override;
  std::string label(size_t item) const override;
  void planned(std::span<const StepPlan*> plans) override;
  void interpret(size_t item, std::vector<AnnotatedDiagnostic>& messages) const override;
  bool wants(size_t item, const ArtifactRef& artifact) override;
  void finished(size_t item, const Outcome& outcome, std::vector<Artifact> wanted) override;

  Report report(BatchResult result);

 private:
  struct ShaderItems {
    size_t first = 0;
    std::vector<std::string> macro_names;
    std::map<const config::Options*, CompileOptions> options;  ///< Its permutations share a few.
    bool is_choice_by_path = false;                            ///< Whether PATH chooses its compiler.
    bool translates_with_dxc = false;
    Dependencies dependencies;
  };

  LinkedStage* linked_stage(size_t item);
  Dependencies dependencies_of(size_t selection) const;
  Position position_of(size_t item) const;
  std::span<const SummaryPointer> summaries_of(size_t selection) const;

  const config::Project& project_;
  /// Those of the caller come first. The others are partners for linking, of which the caller hears nothing.
  std::vector<Selection> selections_;
  const size_t asked_for_;
  std::optional<Links> links_;
  const Control& control_;
  const bool strict_;
  ProjectFiles files_;
  Preprocessor preprocessor_;
  /// Looked for once, if PATH chooses a compiler or a translation needs it.
  std::shared_ptr<const ExternalCompiler> dxc_;
  std::vector<ShaderItems> shaders_;
  std::vector<SummaryPointer> summaries_;  ///< For each item. Null if it was never planned.
};

/// What every caller makes of a step's messages: they name the source if nothing else, and with `strict`, a
/// module that was left unoptimized is an error.
void interpret_messages(const std::string& source, bool strict, std::vector<AnnotatedDiagnostic>& messages);

}  // namespace baker::engine
