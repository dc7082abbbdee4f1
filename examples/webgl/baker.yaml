# The shaders of index.html. docs/backends.md says how to run it.
version: 1

shaders:
  triangle.vert: triangle.vert
  waves.frag:
    permutations:
      STRIPES: bool

groups:
  waves: [triangle.vert, waves.frag]

backends:
  vulkan: {format: spirv}
  webgl: {format: essl, version: 300}
