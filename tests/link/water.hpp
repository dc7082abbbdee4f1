#pragma once

#include "tests/harness/project.hpp"

namespace baker::test {

/// A linked pair. Location 1 is read only with FOAM, 2 is never read, and 3 is constant.
struct Water : Project {
  Water() {
    write("baker.yaml", R"(target: vulkan1.2
shaders:
  water.vert: {permutations: {FOAM: bool}}
  water.frag: {permutations: {FOAM: bool, DEEP: bool}}
groups:
  water: {stages: [water.vert, water.frag], link: true}
)");
    write("water.vert", R"(#version 450
layout(binding = 0) uniform Wake { vec4 wake; };
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 uv;
layout(location = 1) out float foam;
layout(location = 2) out vec4 spray;
layout(location = 3) out vec3 tint;
void main() {
  gl_Position = vec4(position.xy * 2.0 - 1.0, 0.5, 1.0);
  uv = position.zw;
  foam = sin(position.x);
  spray = wake * exp(position);
  tint = vec3(0.25, 0.5, 1.0);
}
)");
    write("water.frag", R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in float foam;
layout(location = 2) in vec4 spray;
layout(location = 3) in vec3 tint;
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(uv, DEEP, 1.0) * tint.zyxz;
#if FOAM
  colour += foam;
#endif
}
)");
  }
};

}  // namespace baker::test
