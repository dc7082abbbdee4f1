#include "compiler/job.hpp"

#include <chrono>

#include "compiler/frontend/glslang.hpp"
#include "compiler/identity.hpp"
#include "compiler/spirv/reflection.hpp"
#include "support/serialize.hpp"

namespace baker {

JobResult run_job(const Job& job) {
  using Clock = std::chrono::steady_clock;
  const auto seconds = [](Clock::duration time) { return std::chrono::duration<double>(time).count(); };
  const Clock::time_point start = Clock::now();
  FrontEndResult front = compile_glsl(job.source, job.options);
  const Clock::time_point middle = Clock::now();
  JobResult result{.diagnostics = std::move(front.diagnostics), .front_end_seconds = seconds(middle - start)};
  if (has_errors(result.diagnostics) || job.variants.empty()) return result;

  BackendOptions backend = job.options.backend;
  if (!backend.target) backend.target = job.options.target;
  const PassObserver clock{
      .ran = [&](std::string_view, double spent, bool) { result.pass_seconds += spent; }};
  result.binaries = run_backend(front.module, backend, job.variants, clock, Reflect::yes);
  for (Result<Binary>& binary : result.binaries) {
    if (binary && binary->reflection.empty())
      binary->reflection = incomplete_reflection(job.options.stage, job.options.entry, binary->words);
  }
  result.back_end_seconds = seconds(Clock::now() - middle);
  return result;
}

void warm_up(const Job& like) {
  const std::string_view code = like.source.code;
  const std::string_view first = code.substr(std::min(code.find_first_not_of('\n'), code.size()));
  const std::string_view version = first.starts_with("#version") ? first.substr(0, first.find('\n')) : "";
  compile_glsl({.code = fmt::format("{}\nvoid main() {{}}\n", version)}, like.options);
}

Hash compile_key(const Hash& source, const CompileOptions& options, const Variant& variant) {
  return hash_bytes(serialize(compiler_identity_hash(), source, options, variant));
}

}  // namespace baker
