# Shaders that use each thing which a translation has to treat in a way of its own.
target: vulkan1.3

shaders:
  panel.vert: panel.vert
  panel.frag:
    permutations:
      DETAIL: bool
  sums.comp: sums.comp
  glow.frag:
    source: glow.hlsl
    stage: frag
    register_shifts: {t: 100, s: 200}

groups:
  panel: [panel.vert, panel.frag]

backends:
  vulkan: {format: spirv}
  metal: {format: msl, version: 3.0}
  webgl: {format: essl, skip: sums.comp, gl_uniform_names: per_stage}
  android: {format: essl, version: 310, gl_uniform_names: per_stage, set_slots: [3, 0, 12]}
  apple_gl: {format: glsl, version: 330, skip: sums.comp, gl_uniform_names: per_stage}
  desktop: {format: glsl, gl_uniform_names: per_stage, gl_push_constants: buffer, optimize: none}
  d3d11: {format: hlsl}
  d3d12: {format: hlsl, shader_model: 5.1, d3d_storage_as_uav: true}
