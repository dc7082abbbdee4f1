// DXIL from SPIR-V: the HLSL of hlsl.cpp, compiled by the user's dxc.
#include "compiler/frontend/external_run.hpp"
#include "compiler/reflect/reflect_dxil.hpp"
#include "compiler/translate/shader.hpp"

namespace baker::cross {

Code to_dxil(Shader& shader) {
  if (!shader.job.dxc) return shader.refusal("no dxc was chosen");
  const DxcSettings& dxc = *shader.job.dxc;
  Code hlsl = to_hlsl(shader);
  if (!hlsl) return hlsl;

  const CompileOptions options{
      .stage = shader.reflection.stage,
      .target = Target::dxil,
      .backend = {.optimize = dxc.optimizes ? Optimize::performance : Optimize::none, .debug = dxc.debug},
      .language = Language::hlsl,
      .compiler = Compiler::dxc,
      .front = {
          .hlsl_16bit_types = shader.version >= 62, .shader_model = shader.native.version, .pdb = dxc.pdb}};
  ExternalRun run = run_external({.code = std::move(*hlsl), .external = dxc.compiler}, options, {});

  // dxc's warnings and line numbers are about code that the user has not written.
  const auto error = std::ranges::find(run.diagnostics, Severity::error, &Diagnostic::severity);
  if (error != run.diagnostics.end()) {
    if (error->kind != DiagnosticKind::other) return std::unexpected(*error);
    return shader.refusal("dxc refuses the translated HLSL: " + error->message);
  }

  // DXIL has nothing to specialize, so each constant has taken its default.
  Reflection& reflection = shader.reflection;
  reflection.specialization_constants.clear();
  std::ranges::fill(reflection.workgroup_size_ids, std::nullopt);
  if (dxc.pdb) reflection.pdb_name = reflect_dxil(run.product).value_or(Reflection()).pdb_name;
  shader.pdb = std::move(run.pdb);
  return std::move(run.product);
}

}  // namespace baker::cross
