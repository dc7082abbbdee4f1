// All that baker does differently for Unreal Engine's shaders, apart from knowing .usf and .ush as HLSL.
// docs/unreal.md gives the reasons.
#pragma once

#include <vector>

#include "baker/engine/problems.hpp"
#include "compiler/source/request.hpp"

namespace baker::engine {

/// Whether the shader is compiled by dxc, as Unreal would do, on a machine that has one, and otherwise by
/// glslang.
bool prefers_dxc(const config::Shader& shader, const config::Options& manifest);
/// Says which of the two a bake has used. `dxc` is empty if none was found.
Diagnostic note_on_choice_by_path(const config::Project& project, const Path& dxc);

/// Changes nothing unless the source is a .usf file. Where glslang stands in for a missing dxc, the options
/// that only dxc has are dropped.
void apply_unreal_conventions(const config::Shader& shader, const config::Options& manifest, bool has_dxc,
                              CompileOptions& options);

/// A stand-in for the one engine header that Unreal asks every shader to include. GLSL gets none.
std::vector<BuiltinFile> unreal_stand_in_headers(Language language);

/// A shader that includes a header which only the engine has is "not checkable": it neither passes nor fails
/// a check. It still has no binary, so a bake fails. If the first error is such an include, this makes it the
/// only one.
void recast_as_not_checkable(const Path& source, std::vector<AnnotatedDiagnostic>& messages);

/// For those who only check: turns these errors into notes.
std::vector<Problem> excuse_not_checkable(std::vector<Problem> problems);

}  // namespace baker::engine
