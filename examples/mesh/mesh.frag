#version 450
#extension GL_GOOGLE_include_directive : require

#include "atmosphere.glsl"
#include "material.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 1) in vec3 in_position;
layout(location = 2) in vec3 in_normal;
layout(location = 3) in vec4 in_tangent;

layout(location = 0) out vec4 out_color;

#if LIT
#include "lighting.glsl"

vec3 mapped_normal(vec3 normal) {
    vec3 tangent = normalize(in_tangent.xyz - normal * dot(normal, in_tangent.xyz));
    vec2 slope = (texture(normal_map, in_uv).xy * 2.0 - 1.0) * material.normal_scale;
    vec3 local = vec3(slope, sqrt(saturate(1.0 - dot(slope, slope))));
    return normalize(mat3(tangent, cross(normal, tangent) * in_tangent.w, normal) * local);
}

// Widens the highlight where the normal turns quickly, so that it does not flicker.
float filtered_roughness(float roughness, vec3 normal) {
    vec3 dx = dFdx(normal), dy = dFdy(normal);
    float spread = min(0.5 * (dot(dx, dx) + dot(dy, dy)), 0.18);
    return sqrt(sqrt(saturate(square(square(roughness)) + spread)));
}

// All but the colours. It takes derivatives, so it runs before any discard.
Surface surface_shape() {
    Surface surface;
    surface.position = in_position;
    surface.to_eye = normalize(frame.camera_position - in_position);
    surface.smooth_normal = surface.normal = normalize(in_normal);
#if NORMAL_MAP
    surface.normal = mapped_normal(surface.normal);
#endif
    surface.n_dot_v = max(dot(surface.normal, surface.to_eye), 1e-3);
    surface.roughness = clamp(material.roughness, 0.08, 1.0);
#if QUALITY == 2
    surface.roughness = filtered_roughness(surface.roughness, surface.normal);
#endif
    return surface;
}
#endif

void main() {
#if LIT
    Surface surface = surface_shape();
    vec3 base_color = base_color_or_discard(in_uv);
    surface.diffuse = base_color * (1.0 - material.metallic);
    surface.f0 = mix(vec3(0.04), base_color, material.metallic);
    vec3 color = sun_light(surface) + punctual_lights(surface) + sky_light(surface);
#else
    vec3 color = base_color_or_discard(in_uv);
#endif
    color += material.emission;
#ifdef FOG
    color = apply_fog(color, in_position);
#endif
    out_color = vec4(color, 1.0);
}
