include_dirs: [early, late]
shaders:
  tint: {source: tint.frag, permutations: {LIT: bool}}
profiles:
  editor: {defines: {GAIN: 2}}
defines: {GAIN: 1}
