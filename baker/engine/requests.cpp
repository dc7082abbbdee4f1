#include "baker/engine/requests.hpp"

#include <algorithm>

#include "baker/engine/unreal.hpp"
#include "compiler/option_table.hpp"

namespace baker::engine {

CompileOptions compile_options(const config::Shader& shader, const config::Options& manifest, bool has_dxc) {
  CompileOptions options{
      .stage = shader.stage,
      .target = manifest.target,
      .language = shader.language,
      .compiler = manifest.compiler.value_or(usual_compiler(shader.language, manifest.target)),
      .front = {.hlsl_iomap = shader.language != Language::glsl}};
  // slangc supports no SPIR-V before 1.3, which is Vulkan 1.1's.
  if (options.compiler == Compiler::slangc && !is_spirv(shader.language) && !manifest.is_target_chosen)
    options.target = std::max(options.target, Target::vulkan1_1);
  apply_settings(manifest.settings, options);
  if (options.target == Target::dxil && !options.translate.version.empty())
    options.front.shader_model = options.translate.version;
  // Only the last stage before the rasterizer converts the position, and only from Vulkan's conventions.
  if (shader.has_later_vertex_stage) options.translate.flip_y = false;
  if (shader.has_later_vertex_stage || options.target == Target::opengl4_5)
    options.translate.gl_clip_depth = ClipDepth::zero_to_one;
  apply_unreal_conventions(shader, manifest, has_dxc, options);
  return options;
}

Specialization specialization_of(const config::Shader& shader, uint64_t index) {
  Specialization specialization;
  for (config::Constant& each : config::constants_of(shader, index)) {
    specialization.push_back({each.id, std::move(each.value)});
  }
  return specialization;
}

std::vector<std::string> macro_names(const config::Shader& shader) {
  std::vector<std::string> names = shader.backend_macros;
  const auto add = [&](const std::vector<config::Define>& macros) {
    for (const config::Define& macro : macros) names.push_back(macro.name);
  };
  add(shader.options.defines);
  add(shader.profile.defines);
  for (const config::Override& each : shader.overrides) add(each.changes.defines);
  for (const config::Axis& axis : shader.axes) {
    for (const config::AxisValue& value : axis.values) add(value.macros);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

SourceRequest source_request(const config::Shader& shader, const config::Permutation& permutation,
                             std::span<const std::string> names) {
  SourceRequest request{.path = shader.source, .prune = true};
  request.include_dirs.assign(permutation.options->include_dirs.begin(),
                              permutation.options->include_dirs.end());
  for (const config::Mount& mount : permutation.options->mounts) {
    request.mounts.push_back({mount.prefix, mount.folder});
  }
  request.builtin_files = unreal_stand_in_headers(shader.language);
  request.defines.reserve(names.size());
  for (const std::string& name : names) request.defines.push_back({name});
  for (config::Define& macro : config::macros_of(shader, permutation)) {
    request.defines.at(std::ranges::lower_bound(names, macro.name) - names.begin()).value =
        std::move(macro.value);
  }
  return request;
}

}  // namespace baker::engine
