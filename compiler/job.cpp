#include "compiler/job.hpp"

#include <algorithm>

#include "compiler/frontend/front_end.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "compiler/source/predefined.hpp"
#include "support/serialize.hpp"

namespace baker {
namespace {

JobResult result_of(const CompileJob& job, CompileResult compiled) {
  JobResult result{.diagnostics = std::move(compiled.diagnostics),
                   .native_errors = std::move(compiled.native_errors),
                   .times = compiled.times};
  const char* format = job.options.target == Target::dxil ? dxil_format : spirv_format;
  for (const auto& each : compiled.binaries) {
    if (!each) {
      result.outputs.emplace_back(std::unexpect, each.error());
      continue;
    }
    result.outputs.emplace_back(JobOutput{{{format, std::string(bytes_of(each->words))},
                                           {reflection_format, print_reflection(*each->reflection)}},
                                          each->unoptimized_because,
                                          each->fell_back_on});
    if (!compiled.pdb.empty()) result.outputs.back()->artifacts.push_back({pdb_format, compiled.pdb});
  }
  return result;
}

JobResult run(const CompileJob& job) { return result_of(job, run_compile(job)); }

JobResult run(const TranslateJob& job) {
  auto artifacts = translate(job);
  if (!artifacts) return {.diagnostics = std::move(artifacts.error())};
  return {.outputs = {JobOutput{std::move(*artifacts)}}};
}

JobResult run(const LinkJob& job) {
  Result<std::vector<Artifact>> artifacts = link(job);
  if (!artifacts) return {.diagnostics = {{.message = artifacts.error().message}}};
  return {.outputs = {JobOutput{std::move(*artifacts)}}};
}

JobResult run(const MacroProbe& probe) {
  const Result<std::string> value = source::answer(probe);
  if (!value) return {.diagnostics = {{.message = value.error().message}}};
  return {.outputs = {JobOutput{{{"text", *value}}}}};
}

/// An empty shader that makes glslang build the tables that the job needs.
std::optional<CompileJob> warm_up_job(const Job& job) {
  std::string version;
  CompileOptions options;
  if (const auto* compile = std::get_if<CompileJob>(&job)) {
    const TokenStream& source = compile->source.tokens;
    if (!source.tokens.empty() && source.spellings[source.tokens[0]].starts_with("#version"))
      version = source.spellings[source.tokens[0]];
    options = compile->options;
  } else if (const auto* probe = std::get_if<MacroProbe>(&job)) {
    version = source::version_line(probe->version, probe->options);
    options = probe->options;
  } else {
    return std::nullopt;
  }
  if (options.is_external() || is_spirv(options.language)) return std::nullopt;
  version.erase(version.find_last_not_of(' ') + 1);
  return CompileJob{{.code = version + "\nvoid main() {}\n"}, std::move(options)};
}

}  // namespace

JobResult run_job(const Job& job) {
  return std::visit([](const auto& each) { return run(each); }, job);
}

bool JobResult::fell_back() const {
  return std::ranges::any_of(outputs, [](const auto& each) { return each && !each->fell_back_on.empty(); });
}

bool tries_native_front_end(const Job& job) {
  const auto* compile = std::get_if<CompileJob>(&job);
  return compile != nullptr && tries_native_front_end(compile->options);
}

std::optional<JobResult> run_job_natively(const Job& job) {
  const auto& compile = std::get<CompileJob>(job);
  std::optional<CompileResult> compiled = run_compile_natively(compile);
  return compiled ? std::optional(result_of(compile, std::move(*compiled))) : std::nullopt;
}

bool may_load_dxc(const Job& job) {
  const auto* compile = std::get_if<CompileJob>(&job);
  const auto* probe = std::get_if<MacroProbe>(&job);
  const auto* translation = std::get_if<TranslateJob>(&job);
  return (compile != nullptr && compile->options.compiler == Compiler::dxc) ||
         (translation != nullptr && translation->dxc) ||
         (probe != nullptr && probe->options.compiler == Compiler::dxc);
}

std::string dialect_of(const Job& job) {
  const std::optional<CompileJob> empty = warm_up_job(job);
  if (!empty) return {};
  return serialize(empty->options.target, empty->options.language, empty->options.front.version,
                   empty->source.code);
}

void warm_up(const Job& like) {
  if (const std::optional<CompileJob> empty = warm_up_job(like)) run_front_end(empty->source, empty->options);
}

}  // namespace baker
