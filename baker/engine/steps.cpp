#include "baker/engine/steps.hpp"

#include <algorithm>

#include "compiler/compiler_args.hpp"
#include "compiler/identity.hpp"
#include "compiler/translate/formats.hpp"
#include "support/serialize.hpp"

namespace baker::engine {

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

std::unique_ptr<Step> CompileStep::after_success(const std::vector<ArtifactRef>& result) const {
  if (source_.options->format == FormatId::spirv) return nullptr;
  return std::make_unique<TranslateStep>(code_format(*source_.options), result, plan_.is_shareable);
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

TranslateStep::TranslateStep(std::string_view format, std::vector<ArtifactRef> inputs, bool is_shareable)
    : format_(format) {
  const Hash key = hash_bytes(
      serialize(native_identity_hash(), compiler_identity().spirv_tools, format_, inputs, is_shareable));
  plan_ = {
      .shared = {key, key}, .exact = {key, key}, .inputs = std::move(inputs), .is_shareable = is_shareable};
}

std::string_view code_format(const CompileOptions& options) {
  if (options.format == FormatId::spirv && options.target == Target::dxil) return dxil_format;
  return format_names.at(static_cast<size_t>(options.format));
}

}  // namespace baker::engine
