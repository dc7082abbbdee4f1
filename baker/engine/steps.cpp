#include "baker/engine/steps.hpp"

#include <algorithm>

#include "compiler/compiler_args.hpp"
#include "compiler/identity.hpp"
#include "compiler/through_spirv.hpp"
#include "compiler/translate/formats.hpp"
#include "support/serialize.hpp"

namespace baker::engine {
namespace {

/// Null if the result has the format that is asked for.
std::unique_ptr<Step> translation_of(const std::vector<ArtifactRef>& result,
                                     const CompileStep::Source& source, bool is_shareable) {
  if (code_format(*source.options) == result.front().format) return nullptr;
  return std::make_unique<TranslateStep>(*source.options, source.dxc.get(), result, is_shareable);
}

}  // namespace

CompileStep::CompileStep(Source source) : source_(std::move(source)) {
  const CompileOptions options = compile_options();
  summary_ = source_.preprocessor->summarize(request(), options);
  const auto keys_for = [&](const Hash& tokens) {
    const Hash job = compile_key(tokens, options);
    return StepKeys{specialized_key(job, source_.specialization), job};
  };
  // A binary that is not optimized has the names of its functions and variables.
  plan_ = {.shared = keys_for(summary_->token_hash),
           .exact = keys_for(summary_->positional_hash),
           .diagnostics = summary_->diagnostics,
           .cost = summary_->token_count,
           .is_shareable = !embeds_source(options) && options.backend.optimize != Optimize::none,
           .is_cacheable = !summary_->compiler || !summary_->compiler->unidentified};
}

SourceRequest CompileStep::request() const {
  SourceRequest request = source_.request();
  request.prune = request.prune && source_.may_prune;
  request.leaves_preprocessing_to_dxc = source_.is_retry;
  return request;
}

CompileOptions CompileStep::compile_options() const {
  CompileOptions options = *source_.options;
  options.format = FormatId::spirv;
  options.translate = {};
  if (source_.stage != nullptr && source_.stage->can_be_linked)
    options.backend.keep_names = KeepNames::of_interface;
  if (!options.chooses_front_end()) options.front_end = FrontEndChoice::automatic;
  return options;
}

Job CompileStep::make_job(std::vector<Artifact> /*inputs*/) const {
  const CompileOptions options = compile_options();
  return CompileJob{source_.preprocessor->text(request(), options), options};
}

void CompileStep::add_output(Job& job) const {
  std::get<CompileJob>(job).specializations.push_back(source_.specialization);
}

bool CompileStep::shares(const ArtifactRef& artifact) const {
  return source_.stage != nullptr && source_.stage->links->needs(artifact);
}

void CompileStep::share(const std::vector<ArtifactRef>& result, std::span<const Artifact> loaded) const {
  if (source_.stage != nullptr) source_.stage->compiled = source_.stage->links->varyings_in(result, loaded);
}

std::unique_ptr<Step> CompileStep::after_success(const std::vector<ArtifactRef>& result) const {
  if (source_.stage == nullptr || !source_.stage->is_being_linked)
    return translation_of(result, source_, plan_.is_shareable);
  return std::make_unique<LinkStep>(source_, result, plan_.is_shareable);
}

std::unique_ptr<Step> CompileStep::after_errors() const {
  if (!summary_->pruned && !summary_->is_tokens_for_dxc) return nullptr;
  Source whole = source_;
  whole.may_prune = false;
  whole.is_retry = true;
  return std::make_unique<CompileStep>(std::move(whole));
}

std::vector<AnnotatedDiagnostic> CompileStep::annotate(
    const std::vector<Diagnostic>& diagnostics, const std::vector<glsl::SourceError>& native_errors) const {
  const bool names_lines =
      std::ranges::any_of(diagnostics, [](const Diagnostic& each) { return each.line != 0; });
  if ((source_.keeps_glslang_text && !summary_->is_tokens_for_dxc) || (!names_lines && native_errors.empty()))
    return without_annotations(diagnostics);
  return source_.preprocessor->annotate(request(), compile_options(), diagnostics, native_errors);
}

LinkStep::LinkStep(CompileStep::Source source, std::vector<ArtifactRef> inputs, bool is_shareable)
    : source_(std::move(source)), job_{.options = backend_options(*source_.options)} {
  plan_ = {.inputs = std::move(inputs), .is_shareable = is_shareable};
}

bool LinkStep::try_to_plan() {
  std::optional<Partners> partners = source_.stage->partners();
  if (!partners) return false;
  if (!*partners) {
    plan_.diagnostics = {std::move(partners->error())};
    return true;
  }
  job_.partners = std::move(**partners);
  const Hash key = hash_bytes(serialize(native_identity_hash(), job_, plan_.inputs, plan_.is_shareable));
  plan_.shared = plan_.exact = {key, key};
  return true;
}

bool LinkStep::shares(const ArtifactRef& artifact) const { return source_.stage->links->needs(artifact); }

void LinkStep::share(const std::vector<ArtifactRef>& result, std::span<const Artifact> loaded) const {
  source_.stage->linked = source_.stage->links->varyings_in(result, loaded);
}

Job LinkStep::make_job(std::vector<Artifact> inputs) const {
  LinkJob job = job_;
  job.inputs = std::move(inputs);
  return job;
}

std::unique_ptr<Step> LinkStep::after_success(const std::vector<ArtifactRef>& result) const {
  return translation_of(result, source_, plan_.is_shareable);
}

TranslateStep::TranslateStep(const CompileOptions& options, const ExternalCompiler* dxc,
                             std::vector<ArtifactRef> inputs, bool is_shareable)
    : job_{.format = std::string(code_format(options)),
           .options = options.translate,
           .language = options.language,
           .shifts = {options.front.bases, options.front.space_shifts}} {
  if (dxc != nullptr && translates_with_dxc(options)) {
    job_.dxc = {input_for(*dxc), options.backend.optimize != Optimize::none, options.backend.debug,
                options.front.pdb};
    plan_.diagnostics = diagnostics_about(*dxc);
    plan_.is_cacheable = !dxc->unidentified;
    plan_.cost = 1;  // dxc takes longer than any other translation.
  }
  plan_.is_shareable = is_shareable && !options.front.pdb;
  // The version of SPIRV-Tools decides how SPIR-V assembly is printed.
  const std::string tools = job_.format == spirv_assembly_format ? compiler_identity().spirv_tools : "";
  const Hash key = hash_bytes(serialize(translator_identity_hash(), tools, job_, inputs, plan_.is_shareable));
  plan_.shared = plan_.exact = {key, key};
  plan_.inputs = std::move(inputs);
}

Job TranslateStep::make_job(std::vector<Artifact> inputs) const {
  TranslateJob job = job_;
  job.inputs = std::move(inputs);
  return job;
}

bool translates_with_dxc(const CompileOptions& options) {
  return options.format == format_id(dxil_format) && options.target != Target::dxil;
}

std::string_view code_format(const CompileOptions& options) {
  if (options.format == FormatId::spirv && options.target == Target::dxil) return dxil_format;
  return format_names.at(static_cast<size_t>(options.format));
}

}  // namespace baker::engine
