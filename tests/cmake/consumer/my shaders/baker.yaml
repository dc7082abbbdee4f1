include_dirs: [early, late]
shaders:
  tint: {source: tint.frag, permutations: {LIT: bool}}
profiles:
  "off": {defines: {GAIN: 2}}  # CMake takes this name for false.
defines: {GAIN: 1}
