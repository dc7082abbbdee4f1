#version 450

// In GLSL ES this becomes a plain uniform, which the page finds as "frame.time".
layout(push_constant) uniform Frame { float time; } frame;

layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
  float height = position.y + 0.15 * sin(4.0 * position.x + frame.time);
  vec3 shade = mix(vec3(0.0, 0.2, 0.5), vec3(0.9, 0.6, 0.3), smoothstep(-1.0, 1.0, height));
#if STRIPES
  shade *= 0.85 + 0.15 * cos(40.0 * height);
#endif
  color = vec4(shade, 1.0);
}
