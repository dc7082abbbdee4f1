# The viewer's own project. docs/client.md describes the program.
version: 1
target: vulkan1.3

shaders:
  fullscreen.vert: shaders/fullscreen.vert
  picture.frag:
    source: shaders/picture.frag
    permutations:
      RINGS: {values: [4, 8, 16], default: 8}
      VIGNETTE: bool
