// Set 1: what changes with the material.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

layout(set = 1, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emission;
    float alpha_cutoff;
    vec3 sheen_color;
    float normal_scale;
    float metallic;
    float roughness;
    float coat;
    float coat_roughness;
} material;

layout(set = 1, binding = 1) uniform sampler2D base_color_map;
layout(set = 1, binding = 2) uniform sampler2D normal_map;

vec3 base_color_or_discard(vec2 uv) {
    vec4 color = material.base_color * texture(base_color_map, uv);
#if ALPHA_TEST
    if (color.a < material.alpha_cutoff) discard;
#endif
    return color.rgb;
}

#endif
