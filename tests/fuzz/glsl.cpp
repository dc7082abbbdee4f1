#include "compiler/glsl/glsl.hpp"

#include "compiler/ir/validator.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/source/memory_files.hpp"

/// A shader's text does not say its stage, so each is tried. Most are refused at the first declaration.
void try_input(std::string_view bytes) {
  using namespace baker;
  test::MemoryFiles files{{"main", std::string(bytes)}};
  // Asking glslang for its macros would take all the time.
  Preprocessor preprocessor(files, [](const Hash&, const MacroProbe&) { return Result<std::string>("1"); });
  const SourceRequest request{.path = "main"};
  CompileOptions options{.target = bytes.contains("opengl") ? Target::opengl4_5 : Target::vulkan1_2};
  options.auto_bind = options.auto_locations = bytes.contains("automatic");
  if (has_errors(preprocessor.summarize(request, options)->diagnostics)) return;
  const TokenStream source = preprocessor.text(request, options).tokens;
  if (source.tokens.empty()) return;

  for (size_t stage = 0; stage < glsl_stage_names.size(); ++stage) {
    options.stage = static_cast<Stage>(stage);
    const auto compiled = glsl::compile(source, options);
    if (compiled) {
      ir::check_module(compiled->module);
      continue;
    }
    const glsl::Refusal& refusal = compiled.error();
    must_hold(!refusal.construct.empty() && refusal.token <= source.tokens.size());
    for (const glsl::SourceError& error : refusal.errors)
      must_hold(!error.message.empty() && error.token <= source.tokens.size());
  }
}
