#include "baker/engine/project_batch.hpp"

#include "baker/engine/requests.hpp"
#include "baker/engine/source_warnings.hpp"
#include "baker/engine/steps.hpp"
#include "baker/engine/unreal.hpp"

namespace baker::engine {

void interpret_messages(const std::string& source, bool strict, std::vector<AnnotatedDiagnostic>& messages) {
  for (auto& [each, annotation] : messages) {
    if (each.file.empty()) each.file = source;
    if (strict && each.kind == DiagnosticKind::unoptimized) each.severity = Severity::error;
  }
  recast_as_not_checkable(source, messages);
}

ProjectBatch::ProjectBatch(const config::Project& project, const std::vector<Selection>& selections,
                           const Control& control, MacroProber prober, bool strict)
    : project_(project),
      selections_(selections),
      asked_for_(selections.size()),
      control_(control),
      strict_(strict),
      files_(project.root),
      preprocessor_(files_, std::move(prober)) {
  if (control.links) links_.emplace(project, selections_);
  size_t count = 0;
  for (const auto& [shader, permutations] : selections_) {
    ShaderItems& items = shaders_.emplace_back(count, macro_names(*shader));
    count += permutations.size();
    for (const config::Permutation& each : permutations) {
      if (items.options.contains(each.options.get())) continue;
      const bool is_by_path = prefers_dxc(*shader, *each.options);
      if (is_by_path && !dxc_) dxc_ = find_compiler(Compiler::dxc);
      items.is_choice_by_path |= is_by_path;
      CompileOptions& options = items.options[each.options.get()] =
          compile_options(*shader, *each.options, is_by_path && !dxc_->path.empty());
      if (shaders_.size() > asked_for_) options.format = FormatId::spirv;
      items.translates_with_dxc |= translates_with_dxc(options);
      if (items.translates_with_dxc && !dxc_) dxc_ = find_compiler(Compiler::dxc);
    }
  }
  summaries_.resize(count);
  for (Observer* each : control.observers)
    each->started(asked_for_ < shaders_.size() ? shaders_[asked_for_].first : count);
}

Position ProjectBatch::position_of(size_t item) const {
  const auto owner = std::ranges::upper_bound(shaders_, item, {}, &ShaderItems::first) - 1;
  return {static_cast<size_t>(owner - shaders_.begin()), item - owner->first};
}

std::span<const SummaryPointer> ProjectBatch::summaries_of(size_t selection) const {
  return std::span(summaries_).subspan(shaders_[selection].first, selections_[selection].permutations.size());
}

LinkedStage* ProjectBatch::linked_stage(size_t item) {
  const auto [selection, at] = position_of(item);
  return links_ ? links_->find(*selections_[selection].shader, selections_[selection].permutations[at].index)
                : nullptr;
}

std::unique_ptr<Step> ProjectBatch::first_step(size_t item) {
  const auto request = [this, item] {
    const auto [selection, at] = position_of(item);
    return source_request(*selections_[selection].shader, selections_[selection].permutations[at],
                          shaders_[selection].macro_names);
  };
  const auto [selection, at] = position_of(item);
  const config::Permutation& permutation = selections_[selection].permutations[at];
  auto step = std::make_unique<CompileStep>(CompileStep::Source{
      .preprocessor = &preprocessor_,
      .request = request,
      .options = &shaders_[selection].options.at(permutation.options.get()),
      .specialization = specialization_of(*selections_[selection].shader, permutation.index),
      .may_prune = control_.goal != Goal::check,
      .dxc = dxc_,
      .stage = linked_stage(item)});
  summaries_[item] = step->summary();
  return step;
}

std::string ProjectBatch::label(size_t item) const {
  const auto [selection, at] = position_of(item);
  const auto& [shader, permutations] = selections_[selection];
  return shader->id() + ' ' + config::describe(*shader, permutations[at].index);
}

Dependencies ProjectBatch::dependencies_of(size_t selection) const {
  const config::Shader& shader = *selections_[selection].shader;
  std::vector<size_t> inputs{selection};
  if (links_ && shader.is_linked) {
    const std::set<const config::Shader*> partners = links_->inputs_of(shader);
    for (size_t at = 0; at < selections_.size(); ++at) {
      if (at != selection && partners.contains(selections_[at].shader)) inputs.push_back(at);
    }
  }
  std::vector<SummaryPointer> summaries;
  bool depends_on_dxc = false;
  for (const size_t at : inputs) {
    std::ranges::copy(summaries_of(at), std::back_inserter(summaries));
    depends_on_dxc |=
        shaders_[at].translates_with_dxc || (shaders_[at].is_choice_by_path && dxc_->path.empty());
  }
  Dependencies dependencies = files_.dependencies_of(summaries);
  if (depends_on_dxc) add_dependencies(*dxc_, dependencies);
  return dependencies;
}

void ProjectBatch::planned(std::span<const StepPlan*> plans) {
  for (size_t selection = 0; selection < asked_for_; ++selection) {
    shaders_[selection].dependencies = dependencies_of(selection);
    for (Observer* each : control_.observers) each->planned(selection, shaders_[selection].dependencies);
  }
  if (!control_.shard) return;
  // A linked stage needs its partners, so every shard bakes all of those.
  std::vector<const StepPlan*> own(plans.begin(), plans.end());
  for (size_t item = 0; item < own.size(); ++item) {
    if (linked_stage(item) != nullptr) own[item] = nullptr;
  }
  keep_own_share(*control_.shard, own);
  for (size_t item = 0; item < own.size(); ++item) {
    if (linked_stage(item) == nullptr) plans[item] = own[item];
  }
}

void ProjectBatch::interpret(size_t item, std::vector<AnnotatedDiagnostic>& messages) const {
  if (!messages.empty())
    interpret_messages(selections_[position_of(item).selection].shader->source, strict_, messages);
}

bool ProjectBatch::wants(size_t item, const ArtifactRef& artifact) {
  if (position_of(item).selection >= asked_for_) return false;
  bool is_wanted = false;
  for (Observer* each : control_.observers) is_wanted |= each->wants(position_of(item), artifact);
  return is_wanted;
}

void ProjectBatch::finished(size_t item, const Outcome& outcome, std::vector<Artifact> wanted) {
  if (LinkedStage* stage = linked_stage(item)) stage->note_outcome(outcome);
  if (position_of(item).selection >= asked_for_) return;
  for (Observer* each : control_.observers) each->finished(position_of(item), outcome, wanted);
}

Report ProjectBatch::report(BatchResult result) {
  if (asked_for_ < shaders_.size()) result.outcomes.resize(shaders_[asked_for_].first);
  Report report{.counts = {.permutations = result.outcomes.size(), .compiled = result.front_end_runs}};
  for (const Outcome& outcome : result.outcomes) {
    report.counts.cached += outcome.origin == Origin::cached ? 1 : 0;
    report.counts.failed += outcome.origin == Origin::failed ? 1 : 0;
    report.counts.unoptimized += outcome.has(DiagnosticKind::unoptimized) ? 1 : 0;
    report.counts.not_checkable += outcome.has(DiagnosticKind::not_checkable) ? 1 : 0;
    report.cancelled |= outcome.origin == Origin::unfinished && control_.goal != Goal::look_up;
  }
  for (size_t at = 0; at < asked_for_; ++at) {
    const auto& [shader, permutations] = selections_[at];
    ShaderItems& items = shaders_[at];
    ShaderReport& added = report.shaders.emplace_back();
    std::ranges::move(std::span(result.outcomes).subspan(items.first, permutations.size()),
                      std::back_inserter(added.outcomes));
    added.problems = find_problems(project_, *shader, permutations, added.outcomes);
    const auto annotate = [&](size_t permutation, const Diagnostic& warning) {
      return first_step(items.first + permutation)->annotate({warning}, {}).front();
    };
    added.source_warnings = find_source_warnings(project_, selections_[at], items.macro_names,
                                                 summaries_of(at), added.outcomes, annotate);
    // A check makes no binary, so it mentions only the choice that differs from HLSL's default.
    if (items.is_choice_by_path && (control_.goal != Goal::check || !dxc_->path.empty()))
      added.source_warnings.push_back({note_on_choice_by_path(project_, dxc_->path)});
    added.dependencies = std::move(items.dependencies);
  }
  return report;
}

}  // namespace baker::engine
