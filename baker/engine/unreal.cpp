#include "baker/engine/unreal.hpp"

#include <algorithm>

namespace baker::engine {
namespace {

/// It owes nothing to Epic's file: it has the names that shaders commonly use, with the values of a desktop
/// at shader model 5.
constexpr const char* platform_header = R"(#pragma once

#define UNROLL [unroll]
#define UNROLL_N(count) [unroll(count)]
#define LOOP [loop]
#define BRANCH [branch]
#define FLATTEN [flatten]
#define ALLOW_UAV_CONDITION
#define EARLYDEPTHSTENCIL [earlydepthstencil]

#define FEATURE_LEVEL_ES3_1 2
#define FEATURE_LEVEL_SM5 4
#define FEATURE_LEVEL_SM6 5
#ifndef FEATURE_LEVEL
#define FEATURE_LEVEL FEATURE_LEVEL_SM5
#endif
#ifndef COMPILER_HLSL
#define COMPILER_HLSL 1
#endif
)";

bool is_unreal_source(const Path& path) { return path.string().ends_with(".usf"); }

}  // namespace

bool prefers_dxc(const config::Shader& shader, const config::Options& manifest) {
  return is_unreal_source(shader.source) && shader.language == Language::hlsl && !manifest.compiler &&
         manifest.target != Target::opengl4_5 && manifest.target != Target::dxil;
}

Diagnostic note_on_choice_by_path(const config::Project& project, const Path& dxc) {
  const std::string choice =
      dxc.empty() ? "glslang, since this machine has no dxc" : "the dxc at " + dxc.string();
  return {.severity = Severity::note,
          .file = project.manifest,
          .message = fmt::format(
              ".usf shaders are compiled with {}; set `compiler` to get the same on every machine", choice)};
}

void apply_unreal_conventions(const config::Shader& shader, const config::Options& manifest, bool has_dxc,
                              CompileOptions& options) {
  if (is_unreal_source(shader.source)) options.auto_bind = true;  // Unreal's parameters have no registers.
  if (!prefers_dxc(shader, manifest)) return;
  if (has_dxc) {
    options.compiler = Compiler::dxc;
    return;
  }
  // One manifest serves machines with and without dxc, and glslang refuses these options.
  options.front.hlsl_version.reset();
  options.front.buffer_layout.reset();
  options.front.compiler_args.clear();
}

std::vector<BuiltinFile> unreal_stand_in_headers(Language language) {
  if (language == Language::glsl) return {};
  return {{"/Engine/Public/Platform.ush", platform_header}};
}

void recast_as_not_checkable(const Path& source, std::vector<AnnotatedDiagnostic>& messages) {
  if (!is_unreal_source(source)) return;
  const auto first = std::ranges::find(
      messages, Severity::error, [](const AnnotatedDiagnostic& each) { return each.diagnostic.severity; });
  if (first == messages.end() || first->diagnostic.kind != DiagnosticKind::missing_include) return;
  Diagnostic& error = first->diagnostic;
  constexpr std::string_view roots[] = {"/Engine/", "/Platform/", "/ShaderAutogen/"};
  if (std::ranges::none_of(roots, [&](std::string_view root) { return error.subject.starts_with(root); }))
    return;
  error.kind = DiagnosticKind::not_checkable;
  error.message =
      fmt::format("not checkable: it includes {}, which only the engine can supply", error.subject);
  messages.erase(first + 1, messages.end());
}

std::vector<Problem> excuse_not_checkable(std::vector<Problem> problems) {
  for (Problem& each : problems) {
    if (each.diagnostic.kind == DiagnosticKind::not_checkable) each.diagnostic.severity = Severity::note;
  }
  return problems;
}

}  // namespace baker::engine
