#version 450

layout(push_constant) uniform Draw {
  mat4 model;
  float lift;
} draw;

layout(set = 0, binding = 0, row_major) uniform Frame {
  mat4 view;
  vec3 tint;
};

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 texcoord;
layout(location = 5) in uint variety;

layout(location = 0) out vec2 out_uv;
layout(location = 1) out float out_never_read;
layout(location = 3) out int out_instance;
layout(location = 4) out mat3 out_basis;
layout(location = 7) out Shading {
  vec3 color;
  float weight;
} shading;

void main() {
  gl_Position = view * draw.model * vec4(position, 1.0);
  gl_Position.y += 0.2 * draw.lift * float(gl_InstanceIndex);
  out_uv = texcoord;
  out_never_read = 5.0;
  out_instance = gl_InstanceIndex + int(variety);
  out_basis = mat3(draw.model);
  shading.color = tint;
  shading.weight = float(gl_VertexIndex % 3);
}
