#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "frame.glsl"
#include "math.glsl"
#include "noise.glsl"

layout(set = 0, binding = 2) uniform sampler2DShadow shadow_map;

// Points that cover the unit disc evenly at any count.
vec2 vogel_disc(int index, int count) {
    const float golden_angle = 2.39996323;
    float angle = float(index) * golden_angle;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// 1 in full sun, 0 in full shadow.
float sun_visibility(vec3 position, vec3 normal, int taps) {
    const float normal_offset = 0.06, depth_bias = 0.002, radius_in_texels = 1.5;
    vec3 place = (frame.sun_view_projection * vec4(position + normal * normal_offset, 1.0)).xyz;
    if (any(greaterThan(abs(place), vec3(1.0)))) return 1.0;

    place = vec3(place.xy * 0.5 + 0.5, place.z - depth_bias);
    if (taps == 1) return textureLod(shadow_map, place, 0.0);

    mat2 spread = rotation(2.0 * PI * white_noise(ivec2(gl_FragCoord.xy)))
                  * (radius_in_texels / float(textureSize(shadow_map, 0).x));
    float lit = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        lit += textureLod(shadow_map, vec3(place.xy + spread * vogel_disc(tap, taps), place.z), 0.0);
    }
    return lit / float(taps);
}

#endif
