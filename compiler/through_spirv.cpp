#include "compiler/through_spirv.hpp"

#include <algorithm>

#include "compiler/compiler_args.hpp"
#include "compiler/error_location.hpp"
#include "compiler/frontend/copied_files.hpp"
#include "compiler/frontend/dxc.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/reflect/reflect_dxil.hpp"
#include "compiler/spirv_version.hpp"

namespace baker {
namespace {

std::optional<Reflection> reflection_of_dxil(const Words& container, const CompileOptions& options) {
  std::optional<Reflection> reflection = reflect_dxil(bytes_of(container));
  // A ray-tracing stage is a library with one entry point.
  if (!reflection || options.stage == Stage::lib || reflection->entries.size() != 1) return reflection;
  Reflection entry = std::move(reflection->entries.front());
  entry.pdb_name = reflection->pdb_name;
  return entry;
}

std::vector<Result<Binary>> keep_dxil(const CompileJob& job, const Words& container) {
  std::vector<Result<Binary>> binaries;
  for (const Specialization& specialization : job.specializations) {
    if (specialization.empty() && job.options.backend.lower.empty()) {
      binaries.emplace_back(
          Binary{.words = container, .reflection = reflection_of_dxil(container, job.options)});
    } else {
      binaries.emplace_back(fail("constant axes and lowerings need SPIR-V, and the target is DXIL"));
    }
  }
  return binaries;
}

/// The reflection is of a module's first entry point, so no other may be meant.
Result<Binary> with_entry_point_checked(Binary binary, const CompileOptions& options) {
  const Reflection& reflection = *binary.reflection;
  if (reflection.stage != options.stage)
    return fail("the module's stage is {}, not {}", name_of(reflection.stage), name_of(options.stage));
  if (options.entry != "main" && options.stage != Stage::lib && reflection.entry != options.entry)
    return fail("the module's first entry point is not named {}", options.entry);
  return binary;
}

CompileResult compile_once(const CompileJob& job) {
  Stopwatch watch;
  FrontEndResult front = run_front_end(job.source, job.options);
  CompileResult result{.diagnostics = std::move(front.diagnostics),
                       .times = {.front_end = watch.lap()},
                       .pdb = std::move(front.pdb)};
  if (has_errors(result.diagnostics) || job.specializations.empty()) return result;

  const PassObserver clock = timer_for(result.times);
  std::vector<Result<Binary>> binaries =
      job.options.target == Target::dxil
          ? keep_dxil(job, front.module)
          : run_backend(front.module, backend_options(job.options), job.specializations, clock, Reflect::yes);
  const bool have_all_failed =
      std::ranges::none_of(binaries, [](const auto& each) { return each.has_value(); });
  for (size_t at = 0; at < binaries.size(); ++at) {
    Result<Binary>& binary = binaries[at];
    const std::optional<Diagnostic> located =
        binary ? std::nullopt
               : locate_legalization_error(job.source, job.options, backend_options(job.options),
                                           job.specializations[at]);
    // If no specialization can be legalized, that is an error in the source, like the front end's own.
    if (located && have_all_failed) {
      result.diagnostics.push_back(*located);
      result.binaries.clear();
      break;
    }
    if (binary) ensure_reflection(*binary, job.options);
    if (binary && is_spirv(job.options.language) && job.options.checks_entry_point)
      binary = with_entry_point_checked(std::move(*binary), job.options);
    if (binary) {
      result.binaries.emplace_back(std::move(*binary));
    } else {
      result.binaries.emplace_back(std::unexpect,
                                   located.value_or(Diagnostic{.message = binary.error().message}));
    }
  }
  result.times.back_end = watch.lap();
  return result;
}

/// Each specialization falls back to dxc's legalization by itself, so that its bytes do not depend on which
/// others share its job.
CompileResult compile_with_own_legalization(const CompileJob& job) {
  Stopwatch watch;
  FrontEndResult front = run_front_end(job.source, job.options, {ExternalTask::Product::unlegalized_spirv});
  CompileResult result{.diagnostics = std::move(front.diagnostics), .times = {.front_end = watch.lap()}};
  if (has_errors(result.diagnostics)) return result;

  std::vector<Result<Binary>> binaries(job.specializations.size(), std::unexpected(Error()));
  if (!needs_legalization_by_dxc(front.module))
    binaries = run_backend(front.module, backend_options(job.options), job.specializations,
                           timer_for(result.times), Reflect::yes);
  result.times.back_end = watch.lap();
  const auto is_done = [](const Result<Binary>& each) {
    return each && each->unoptimized_because.empty() && each->reflection;
  };
  CompileResult theirs;
  if (!std::ranges::all_of(binaries, is_done)) {
    theirs = compile_once(job);
    result.times += theirs.times;
    result.diagnostics = std::move(theirs.diagnostics);
    if (has_errors(result.diagnostics)) return result;
  }
  for (size_t at = 0; at < binaries.size(); ++at)
    result.binaries.push_back(is_done(binaries[at]) ? std::move(*binaries[at])
                                                    : std::move(theirs.binaries[at]));
  return result;
}

/// The first error, if the compile gave no binary at all.
std::optional<Diagnostic> total_failure_of(const CompileResult& result) {
  const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
  if (error != result.diagnostics.end()) return *error;
  if (result.binaries.empty() ||
      std::ranges::any_of(result.binaries, [](const auto& each) { return each.has_value(); }))
    return std::nullopt;
  return result.binaries.front().error();
}

/// Every front end has shaders that it compiles to invalid SPIR-V only with full debug information. Those get
/// the plain kind and a warning, so that one of them does not stop a whole debug build.
CompileResult compile_with_full_debug(const CompileJob& job) {
  CompileResult full = compile_once(job);
  const std::optional<Diagnostic> failure = total_failure_of(full);
  if (!failure || failure->kind == DiagnosticKind::environment || failure->kind == DiagnosticKind::crash)
    return full;
  CompileJob plain_job = job;
  plain_job.options.front.full_debug = false;
  CompileResult plain = compile_once(plain_job);
  plain.times += full.times;
  if (total_failure_of(plain)) return plain;
  plain.diagnostics.push_back(
      {.severity = Severity::warning,
       .file = job.options.is_external() ? name_of_original(job.source.name) : job.source.name,
       .message = fmt::format("this shader has lines but no scopes or variables, because {} fails on it with "
                              "full debug information: {}",
                              name_of(job.options.compiler),
                              failure->message.substr(0, failure->message.find('\n')))});
  apply_warning_policy(job.options.warnings, plain.diagnostics);
  if (has_errors(plain.diagnostics)) plain.binaries.clear();
  return plain;
}

}  // namespace

CompileResult compile_through_spirv(const CompileJob& job) {
  if (job.options.front.full_debug) return compile_with_full_debug(job);
  return tries_own_legalization(job.source, job.options) ? compile_with_own_legalization(job)
                                                         : compile_once(job);
}

BackendOptions backend_options(const CompileOptions& options) {
  BackendOptions backend = options.backend;
  if (!backend.target) backend.target = validation_target(options);
  // An external compiler has legalized its module already, and inlining it again would only blur its scopes.
  backend.always_inlines =
      options.language == Language::hlsl && !(options.front.full_debug && options.is_external());
  backend.is_library = options.stage == Stage::lib;
  backend.trims_like_dxc = options.is_external() && options.compiler == Compiler::dxc &&
                           !has_compiler_flag(options, "fspv-preserve-interface");
  // The optimizer must not take out what a flag has asked the compiler for.
  backend.debug = has_debug_info(options);
  backend.preserve_bindings |=
      has_compiler_flag(options, "fspv-preserve-bindings") || has_compiler_flag(options, "preserve-params");
  return backend;
}

void ensure_reflection(Binary& binary, const CompileOptions& options) {
  if (!binary.reflection)
    binary.reflection = incomplete_reflection(options.stage, options.entry, bytes_of(binary.words));
}

PassObserver timer_for(CompileTimes& times) {
  return {.ran = [&times](std::string_view, double spent, bool) { times.passes += spent; }};
}

}  // namespace baker
