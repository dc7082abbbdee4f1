#include "compiler/frontend/dxc.hpp"

#include <algorithm>

#include "compiler/frontend/external_run.hpp"
#include "compiler/spirv/instruction_words.hpp"

namespace baker {
namespace {

/// Of the flags that shape SPIR-V, only these are known to need none of dxc's passes.
bool may_need_passes(std::string_view word) {
  constexpr std::string_view harmless[] = {"-fspv-extension=", "-fspv-reflect",
                                           "-fspv-target-env=", "-fspv-entrypoint-name="};
  const auto is_start = [&](std::string_view start) { return word.starts_with(start); };
  return (word.contains("-fspv-") || word.contains("-pack") || word.starts_with("-O")) &&
         std::ranges::none_of(harmless, is_start);
}

bool needs_pass_of_dxc(std::span<const uint32_t> words) {
  // GLSL.std.450's instructions 76 to 78 are InterpolateAtCentroid, InterpolateAtSample and
  // InterpolateAtOffset, which HLSL's `EvaluateAttribute*` becomes.
  constexpr uint32_t first_interpolation = 76, last_interpolation = 78;
  switch (ir::opcode_of(words)) {
    // The critical section of a rasterizer-ordered view is still to be placed.
    case ir::Op::BeginInvocationInterlockEXT: return true;
    // Its operand is still a value, and must become a pointer.
    case ir::Op::ExtInst:
      return words.size() > 4 && words[4] >= first_interpolation && words[4] <= last_interpolation;
    // Its loads are still to be made volatile.
    case ir::Op::Decorate:
      return words.size() == 4 && words[2] == static_cast<uint32_t>(ir::Decoration::BuiltIn) &&
             words[3] == static_cast<uint32_t>(ir::BuiltIn::HelperInvocation);
    default: return false;
  }
}

}  // namespace

Result<std::string> preprocess_with_dxc(const std::string& text, const CompileOptions& options,
                                        const Hash& identity) {
  ExternalRun run = run_external({.code = text, .external = ExternalInput{identity}}, options,
                                 {ExternalTask::Product::preprocessed_text});
  if (run.product.empty()) return fail("{}", run.diagnostics.back().message);
  return std::string(run.product.c_str());  // The library's text ends in a NUL.
}

bool tries_own_legalization(const SourceText& source, const CompileOptions& options) {
  // The module does not show that a texture and a sampler are still to be combined.
  const bool combines_samplers = std::ranges::count(source.tokens.spellings, "combinedImageSampler") != 0;
  return options.compiler == Compiler::dxc && source.external && source.is_preprocessed() &&
         options.target != Target::dxil && !is_in_library(options.stage) &&
         options.backend.optimize != Optimize::none && options.backend.validate &&
         options.backend.skip_passes.empty() && !options.backend.pass_limit && !combines_samplers &&
         std::ranges::none_of(options.front.compiler_args, may_need_passes);
}

bool needs_legalization_by_dxc(std::span<const uint32_t> module) {
  return std::ranges::any_of(ir::instructions_in(module), needs_pass_of_dxc);
}

}  // namespace baker
