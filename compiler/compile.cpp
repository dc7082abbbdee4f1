#include "compiler/compile.hpp"

#include <algorithm>
#include <exception>

#include "compiler/compile_with.hpp"
#include "compiler/frontend/glslang.hpp"
#include "compiler/glsl/glsl.hpp"
#include "compiler/identity.hpp"
#include "compiler/source/prune.hpp"
#include "compiler/through_spirv.hpp"
#include "support/serialize.hpp"

namespace baker {

namespace {

/// The native front end accepts what this release does, so an older one would disagree with it.
constexpr int mirrored_glslang_release = 16;

/// Why a binary is left to glslang.
struct FallBack {
  std::string construct;
  Diagnostic error;  ///< What `--front-end native` reports.
};

FallBack fall_back_for(const glsl::Refusal& refusal, const SourceText& source) {
  Diagnostic error{.file = source.name,
                   .message = "the native front end does not support " + refusal.construct};
  if (!source.tokens.tokens.empty()) {
    const TokenLine& place = source.tokens.line_of(refusal.token);
    error.file = source.tokens.files[place.file];
    error.line = place.line;
  }
  return {refusal.construct, std::move(error)};
}

FallBack internal_error(const SourceText& source, std::string_view reason) {
  return {"an internal error",
          {.file = source.name,
           .message = fmt::format("the native front end failed, which is a bug in baker: {}", reason)}};
}

/// A job on the native route. Each specialization falls back by itself, so that its bytes do not depend on
/// which others share its job.
class NativeCompile {
 public:
  NativeCompile(const NativeFrontEnd& front_end, const CompileJob& job)
      : front_end_(front_end), job_(job), fall_backs_(job.specializations.size()) {
    result_.binaries.resize(job.specializations.size());
    Stopwatch watch;
    std::optional<glsl::CompiledShader> shader = run_front_end(job.options);
    result_.times.front_end = watch.lap();
    if (shader) make_binaries(std::move(*shader));
    result_.times.back_end = watch.lap();
  }

  bool needs_glslang() const { return needs_glslang_; }

  /// glslang has the last word under `native` too, so that an invalid shader gets its real errors.
  CompileResult finish() && {
    if (!needs_glslang_) return std::move(result_);
    CompileJob rest{job_.source, job_.options};
    for (size_t at = 0; at < fall_backs_.size(); ++at) {
      if (fall_backs_[at]) rest.specializations.push_back(job_.specializations[at]);
    }
    CompileResult theirs = compile_through_spirv(rest);
    result_.times += theirs.times;
    result_.diagnostics = std::move(theirs.diagnostics);
    if (has_errors(result_.diagnostics)) {
      if (job_.options.backend.debug) find_errors_without_debug();
      result_.native_errors = std::move(errors_);
      result_.binaries.clear();
      return std::move(result_);
    }
    if (is_declined_ && compile_without_dead_functions()) return std::move(result_);
    for (size_t at = 0, next = 0; at < fall_backs_.size(); ++at) {
      if (fall_backs_[at])
        result_.binaries[at] = marked(std::move(theirs.binaries[next++]), *fall_backs_[at]);
    }
    return std::move(result_);
  }

 private:
  std::optional<glsl::CompiledShader> run_front_end(const CompileOptions& options) {
    if (options.backend.debug) return decline(fall_back_for({"debug information"}, job_.source));
    if (job_.source.tokens.tokens.empty()) return decline(fall_back_for({"text as input"}, job_.source));
    try {
      auto shader = front_end_(job_.source.tokens, options);
      if (shader) return with_warnings_noted(std::move(*shader));
      errors_ = std::move(shader.error().errors);
      return decline(fall_back_for(shader.error(), job_.source));
    } catch (const ir::BrokenInvariant& error) {
      return decline(internal_error(job_.source, error.message));
    } catch (const std::exception& error) {
      return decline(internal_error(job_.source, error.what()));
    }
  }

  std::optional<glsl::CompiledShader> with_warnings_noted(glsl::CompiledShader shader) {
    const TokenStream& tokens = job_.source.tokens;
    for (glsl::SourceWarning& warning : shader.warnings) {
      const TokenLine& place = tokens.line_of(warning.token);
      result_.diagnostics.push_back({.severity = Severity::warning,
                                     .file = tokens.files[place.file],
                                     .line = place.line,
                                     .message = std::move(warning.message)});
    }
    apply_warning_policy(job_.options.warnings, result_.diagnostics);
    if (has_errors(result_.diagnostics)) return decline(fall_back_for({"warnings as errors"}, job_.source));
    return shader;
  }

  /// A bake prunes its sources, and so never meets a construct in a function that nothing calls. A whole
  /// source must give the same bytes, so glslang only checks such a shader. Says whether the binaries are
  /// made.
  bool compile_without_dead_functions() {
    if (job_.options.backend.debug) return false;
    std::optional<TokenStream> tokens = source::without_dead_functions(job_.source.tokens);
    if (!tokens) return false;
    CompileJob job = job_;
    job.source.tokens = std::move(*tokens);
    NativeCompile pruned(front_end_, job);
    if (pruned.is_declined_) return false;
    result_.binaries = std::move(pruned).finish().binaries;
    return true;
  }

  /// A debug build is left to glslang, but its mistakes get the same messages as any other's.
  void find_errors_without_debug() {
    CompileOptions options = job_.options;
    options.backend.debug = options.front.full_debug = false;
    run_front_end(options);
  }

  std::nullopt_t decline(const FallBack& fall_back) {
    needs_glslang_ = is_declined_ = true;
    std::ranges::fill(fall_backs_, fall_back);
    return std::nullopt;
  }

  void make_binaries(glsl::CompiledShader shader) {
    auto binaries = run_backend(std::move(shader.module), shader.names, backend_options(job_.options),
                                job_.specializations, timer_for(result_.times));
    for (size_t at = 0; at < binaries.size(); ++at) {
      if (auto& binary = binaries[at]) {
        ensure_reflection(*binary, job_.options);
        result_.binaries[at] = std::move(*binary);
      } else {
        // If it is the user's error, such as a bad constant, glslang's module meets it too, and has lines.
        needs_glslang_ = true;
        fall_backs_[at] = internal_error(job_.source, binary.error().message);
      }
    }
  }

  std::expected<Binary, Diagnostic> marked(std::expected<Binary, Diagnostic> binary,
                                           const FallBack& fall_back) const {
    if (!binary) return binary;
    if (job_.options.front_end == FrontEndChoice::native) return std::unexpected(fall_back.error);
    binary->fell_back_on = fall_back.construct;
    return binary;
  }

  NativeFrontEnd front_end_;
  const CompileJob& job_;
  CompileResult result_;
  std::vector<std::optional<FallBack>> fall_backs_;  ///< One for each specialization.
  std::vector<glsl::SourceError> errors_;
  bool needs_glslang_ = false;
  bool is_declined_ = false;
};

}  // namespace

bool tries_native_front_end(const CompileOptions& options) {
  if (!options.chooses_front_end() || options.front_end == FrontEndChoice::glslang) return false;
  // A portable build must give the bytes of the pinned toolchain, whichever glslang it has.
  return options.front_end == FrontEndChoice::native || compiler_identity().is_portable ||
         glslang_release().major >= mirrored_glslang_release;
}

CompileResult run_compile_with(const NativeFrontEnd& front_end, const CompileJob& job) {
  return NativeCompile(front_end, job).finish();
}

CompileResult run_compile(const CompileJob& job) {
  return tries_native_front_end(job.options) ? run_compile_with(glsl::compile, job)
                                             : compile_through_spirv(job);
}

std::optional<CompileResult> run_compile_natively(const CompileJob& job) {
  if (!tries_native_front_end(job.options)) return std::nullopt;
  NativeCompile compile(glsl::compile, job);
  if (compile.needs_glslang()) return std::nullopt;
  return std::move(compile).finish();
}

Hash compile_key(const Hash& source, const CompileOptions& options) {
  const bool may_be_native = tries_native_front_end(options) && !options.backend.debug;
  return hash_bytes(
      serialize(may_be_native ? native_identity_hash() : compiler_identity_hash(), source, options));
}

Hash specialized_key(const Hash& compile, const Specialization& specialization) {
  return hash_bytes(serialize(compile, specialization));
}

}  // namespace baker
