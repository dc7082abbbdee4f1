#version 450
#extension GL_EXT_demote_to_helper_invocation : require

// This stage has other names for the varyings, lacks one, and declares Frame and Draw with other members.
layout(push_constant) uniform Draw {
  layout(offset = 80) vec4 gain;
} draw;

layout(set = 0, binding = 0, row_major) uniform Frame { mat4 view; };
layout(set = 0, binding = 1) uniform sampler2DShadow shadow;
layout(set = 1, binding = 0) uniform texture2D detail;
layout(set = 1, binding = 1) uniform texture2D albedo;
layout(set = 1, binding = 2) uniform sampler smooth_sampler;
layout(set = 1, binding = 3) uniform sampler sharp_sampler;
layout(set = 2, binding = 0) uniform samplerCube probes[2];

layout(constant_id = 3) const int taps = 3;

layout(location = 0) in vec2 uv;
layout(location = 3) flat in int instance;
layout(location = 4) in mat3 basis;
layout(location = 7) in Surface {
  vec3 tint;
  float amount;
} surface;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 extra;

void main() {
  color = texture(sampler2D(albedo, smooth_sampler), uv) + 2.0 * texture(sampler2D(albedo, sharp_sampler), uv);
#if DETAIL
  color *= texture(sampler2D(detail, sharp_sampler), 2.0 * uv);
#endif
  for (int tap = 0; tap < taps; ++tap) color.a += texture(shadow, vec3(uv + 0.1 * float(tap), 0.5));
  color.rgb += texture(probes[0], basis * vec3(uv, 1.0)).rgb - texture(probes[1], vec3(1.0, uv)).rgb;
  color = view * color * draw.gain + vec4(surface.tint * surface.amount, instance);
  extra = vec2(gl_FragCoord.y + gl_FragCoord.z, gl_FrontFacing);
  if (uv.x < 0.3) demote;
}
