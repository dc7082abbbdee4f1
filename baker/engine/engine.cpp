#include "baker/engine/engine.hpp"

#include <algorithm>

#include "baker/engine/project_batch.hpp"
#include "baker/engine/requests.hpp"
#include "baker/engine/steps.hpp"

namespace baker::engine {
namespace {

/// The value of one of a compiler's predefined macros.
struct PredefinedMacro {
  static constexpr const char* kind = "predefined macro";
  std::string value;
};

struct KeepArtifacts : Observer {
  bool wants(Position, const ArtifactRef&) override { return true; }
  void finished(Position, const Outcome&, std::span<const Artifact> wanted) override {
    artifacts.assign(wanted.begin(), wanted.end());
  }

  std::vector<Artifact> artifacts;
};

struct LooseBatch : BatchClient {
  LooseBatch(Preprocessor& its_preprocessor, const LooseSource& its_source)
      : preprocessor(its_preprocessor), source(its_source) {}

  size_t count() const override { return 1; }
  std::unique_ptr<Step> first_step(size_t) override {
    return std::make_unique<CompileStep>(CompileStep::Source{.preprocessor = &preprocessor,
                                                             .request = [this] { return source.request; },
                                                             .options = &source.options,
                                                             .specialization = source.specialization,
                                                             .keeps_glslang_text = true});
  }
  std::string label(size_t) const override { return source.request.path; }
  void interpret(size_t, std::vector<AnnotatedDiagnostic>& messages) const override {
    interpret_messages(source.request.path, source.strict, messages);
  }
  bool wants(size_t, const ArtifactRef& artifact) override { return is_code(artifact.format); }
  void finished(size_t, const Outcome& outcome, std::vector<Artifact> wanted) override {
    result = {outcome, std::move(wanted)};
  }

  Preprocessor& preprocessor;
  const LooseSource& source;
  Single result;
};

}  // namespace

Result<std::vector<Selection>> select_shaders(const config::Project& project,
                                              const std::vector<std::string>& names,
                                              const std::vector<std::string>& backends) {
  for (const std::string& name : backends) {
    if (name.empty()) return fail("the name of a backend is empty");
    if (const Result<const config::Backend*> backend = project.find_backend(name); !backend)
      return failure_of(backend);
  }
  const auto is_among = [](const std::vector<std::string>& chosen, const std::string& name) {
    return chosen.empty() || std::ranges::count(chosen, name) != 0;
  };
  for (const std::string& name : names) {
    const auto is_meant = [&](const config::Shader& each) {
      return each.name == name && is_among(backends, each.backend);
    };
    if (std::ranges::none_of(project.shaders, is_meant))
      return failure_of(project.find_shader(name, backends.empty() ? "" : backends.front()));
  }
  std::vector<Selection> selections;
  for (const config::Shader& shader : project.shaders) {
    if (!is_among(names, shader.name) || !is_among(backends, shader.backend)) continue;
    Result<std::vector<config::Permutation>> permutations = config::enumerate(shader);
    if (!permutations) return failure_of(permutations);
    selections.push_back({&shader, std::move(*permutations)});
  }
  return selections;
}

std::vector<Problem> Report::problems() const {
  std::vector<Problem> all;
  for (const ShaderReport& shader : shaders) {
    all.insert(all.end(), shader.source_warnings.begin(), shader.source_warnings.end());
    all.insert(all.end(), shader.problems.begin(), shader.problems.end());
  }
  return merge_problems(std::move(all));
}

Report Engine::bake(const config::Project& project, const std::vector<Selection>& selections,
                    const Control& control) {
  const Scheduler unhindered;
  ProjectBatch batch(project, selections, control, macro_prober(options_.store), options_.strict);
  return batch.report(run_batch(
      batch, {options_.store, workers_, running_, control.scheduler ? *control.scheduler : unhindered,
              options_.trace, options_.threads, control.goal != Goal::look_up}));
}

Single Engine::bake_one(const config::Project& project, const config::Shader& shader,
                        const config::Permutation& permutation, Control control) {
  KeepArtifacts kept;
  control.observers.push_back(&kept);
  ShaderReport report = std::move(bake(project, {{&shader, {permutation}}}, control).shaders.front());
  return {std::move(report.outcomes.front()), std::move(kept.artifacts), std::move(report.dependencies)};
}

Single Engine::compile(Preprocessor& preprocessor, const LooseSource& source, const ResultStore& store,
                       const Scheduler& scheduler) {
  LooseBatch batch(preprocessor, source);
  run_batch(batch, {store, workers_, running_, scheduler});
  return std::move(batch.result);
}

MacroProber Engine::macro_prober(const ResultStore& store) {
  return [this, cache = store.cache](const Hash& question, const MacroProbe& probe) -> Result<std::string> {
    const auto key = cache::RecordKey<PredefinedMacro>::of(question);
    if (const auto known = cache != nullptr ? cache->find(key) : std::nullopt) return known->value;
    const JobOutcome ran = workers_.run(probe, Scheduler());
    if (!ran || ran->outputs.empty()) {
      return fail("cannot ask {} about {}: {}", name_of(probe.options.compiler), probe.name,
                  (ran ? ran->diagnostics.at(0) : ran.error()).message);
    }
    const std::string& value = ran->outputs.at(0).value().artifacts.at(0).bytes;
    if (cache != nullptr) cache->store(key.with({value}));
    return value;
  };
}

void Engine::warm_up(const config::Project& project, const Scheduler& scheduler) {
  // A shader's defaults stand for all its permutations, which seldom differ in version or target.
  std::vector<Selection> defaults;
  for (const config::Shader& shader : project.shaders)
    defaults.push_back({&shader, {{0, std::make_shared<const config::Options>(shader.options)}}});
  const Control control{.links = false};
  ProjectBatch batch(project, defaults, control, macro_prober(options_.store), false);
  for (size_t item = 0; item < batch.count() && !scheduler.is_cancelled(); ++item) {
    const std::unique_ptr<Step> step = batch.first_step(item);
    if (!has_errors(step->plan().diagnostics)) workers_.warm_up(step->make_job({}), Priority::normal);
  }
}

}  // namespace baker::engine
