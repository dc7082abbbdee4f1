# The shaders of an Unreal plugin. The editor plugin exports a manifest like this; this one is written by hand.
version: 1
target: vulkan1.2
mounts: {/Plugin/Ripples: Plugins/Ripples/Shaders}

shaders:
  FRippleStepCS:
    source: /Plugin/Ripples/Private/Step.usf
    stage: comp
    entry: StepCS
    defines: {GROUP_SIZE: 8}
    permutations:
      RAIN: bool
      DROPS: {sparse: [1, 4], when: RAIN}
      EDGE: {enum: [Reflect, Absorb]}
  FRippleNormalsPS:
    source: /Plugin/Ripples/Private/Normals.usf
    stage: frag
    entry: NormalsPS
    permutations:
      REACH: {range: {first: 1, count: 3}}
  FRippleOverlayPS:  # It reads the view, so only the engine can compile it.
    source: /Plugin/Ripples/Private/Overlay.usf
    stage: frag
    entry: OverlayPS
