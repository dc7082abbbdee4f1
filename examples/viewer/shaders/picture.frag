#version 450
#include "palette.glsl"

// The viewer finds these by name in the reflection, so they may be reordered or removed while it runs.
layout(push_constant) uniform Frame {
  vec2 resolution;
  float time;
} frame;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec2 point = (uv - 0.5) * frame.resolution / frame.resolution.y;
  float radius = length(point) * (1.0 + 0.1 * sin(5.0 * atan(point.y, point.x) + frame.time));
  vec3 shade = palette(radius - 0.1 * frame.time) * (0.6 + 0.4 * cos(6.2831853 * RINGS * radius));
#if VIGNETTE
  shade *= 1.0 - smoothstep(0.3, 0.8, length(point));
#endif
  color = vec4(shade, 1.0);
}
