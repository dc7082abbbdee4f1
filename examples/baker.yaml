# A small tiled forward renderer. README.md describes its frame.
version: 1
target: vulkan1.2
include_dirs: [lib]
defines: {MAX_LIGHTS: 64, TILE_SIZE: 16}

shaders:
  mesh.vert:
    source: mesh/mesh.vert
    permutations:
      DEPTH_ONLY: bool                 # for the shadow map
      JOINTS_PER_VERTEX: [0, 2, 4]
      DUAL_QUATERNIONS: {values: bool, when: "JOINTS_PER_VERTEX > 0"}
      INSTANCED: bool
      WIND: flag
    exclude: ["WIND && JOINTS_PER_VERTEX > 0"]

  mesh.frag:
    source: mesh/mesh.frag
    permutations:
      SHADING:
        values:
          unlit: {LIT: 0, CLEARCOAT: 0, SHEEN: 0}
          standard: {LIT: 1, CLEARCOAT: 0, SHEEN: 0}
          coated: {LIT: 1, CLEARCOAT: 1, SHEEN: 0}
          cloth: {LIT: 1, CLEARCOAT: 0, SHEEN: 1}
        default: standard
      ALPHA_TEST: bool
      FOG: flag
      NORMAL_MAP: {values: bool, when: "SHADING != unlit"}
      SHADOWS: {values: bool, when: "SHADING != unlit"}
      TILED_LIGHTS: {values: bool, when: "SHADING != unlit"}
      QUALITY: {values: [0, 1, 2], default: 1, when: "SHADING != unlit"}
    exclude: ["SHADING == coated && QUALITY == 0"]

  shadow.frag:
    source: mesh/shadow.frag
    permutations:
      ALPHA_TEST: bool

  fullscreen.vert: post/fullscreen.vert

  sky.frag:
    source: post/sky.frag
    permutations:
      CLOUD_OCTAVES: [0, 3, 5]

  bloom_threshold.frag: post/bloom_threshold.frag

  blur.frag:
    source: post/blur.frag
    permutations:
      VERTICAL: bool
      TAPS: {values: [5, 9, 13], constant_id: 0}

  tonemap.frag:
    source: post/tonemap.frag
    permutations:
      CURVE:
        values:
          aces: {TONE_CURVE: aces_fitted}
          hable: {TONE_CURVE: hable_filmic}
          reinhard: {TONE_CURVE: reinhard_extended}
      AUTO_EXPOSURE: bool
      BLOOM: bool
      VIGNETTE: flag
      DITHER: flag

  sharpen.frag:
    source: post/sharpen.frag
    permutations:
      PRECISION:
        values:
          f32: {real: float, real3: vec3}
          f16: {real: float16_t, real3: f16vec3}
    overrides:
      - {when: "PRECISION == f16", target: vulkan1.3}

  cull_lights.comp: compute/cull_lights.comp
  histogram.comp: compute/histogram.comp
  exposure.comp: compute/exposure.comp

profiles:
  editor: {debug: true}
  unoptimized: {optimize: none}
  mobile: {only: "QUALITY < 2", optimize: size}
