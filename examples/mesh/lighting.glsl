#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "atmosphere.glsl"
#include "brdf.glsl"
#include "material.glsl"
#if SHADOWS
#include "shadows.glsl"
#endif
#if TILED_LIGHTS
#include "tiles.glsl"
#endif

struct Surface {
    vec3 position;
    vec3 to_eye;
    vec3 normal;
    vec3 smooth_normal;  // Without the normal map. A clear coat fills the bumps.
    vec3 diffuse;
    vec3 f0;
    float roughness;
    float n_dot_v;
};

// The share of the light from `to_light` that leaves towards the eye, the cosine included.
vec3 reflectance(Surface surface, vec3 to_light) {
    float n_dot_l = dot(surface.normal, to_light);
    if (n_dot_l <= 0.0) return vec3(0.0);

    vec3 halfway = normalize(surface.to_eye + to_light);
    float n_dot_h = saturate(dot(surface.normal, halfway));
    float l_dot_h = saturate(dot(to_light, halfway));
    float alpha = square(surface.roughness);
#if QUALITY == 0
    float visibility = smith_visibility_fast(surface.n_dot_v, n_dot_l, alpha);
#else
    float visibility = smith_visibility(surface.n_dot_v, n_dot_l, alpha);
#endif
#if QUALITY == 2
    vec3 color = surface.diffuse * burley_diffuse(surface.n_dot_v, n_dot_l, l_dot_h, alpha);
#else
    vec3 color = surface.diffuse / PI;
#endif
    color += ggx_distribution(n_dot_h, alpha) * visibility * schlick(surface.f0, l_dot_h);

#if SHEEN
    color += material.sheen_color * sheen_lobe(surface.n_dot_v, n_dot_l, n_dot_h, alpha);
#endif
#if CLEARCOAT
    float coat = ggx_distribution(saturate(dot(surface.smooth_normal, halfway)), square(material.coat_roughness));
    color = mix(color, vec3(coat * kelemen_visibility(l_dot_h)), material.coat * schlick(0.04, 1.0, l_dot_h));
#endif
    return color * n_dot_l;
}

vec3 sun_light(Surface surface) {
    vec3 color = frame.sun_color * reflectance(surface, frame.to_sun);
#if SHADOWS
    const int taps[] = {1, 4, 12};
    color *= sun_visibility(surface.position, surface.smooth_normal, taps[QUALITY]);
#endif
    return color;
}

vec3 punctual_light(Surface surface, Light light) {
    vec3 offset = light.position - surface.position;
    float distance_squared = max(dot(offset, offset), 1e-4);
    if (distance_squared >= square(light.range)) return vec3(0.0);

    vec3 to_light = offset * inversesqrt(distance_squared);
    float strength = square(1.0 - square(distance_squared / square(light.range))) / distance_squared;
    if (light.cos_outer > -1.0) strength *= smoothstep(light.cos_outer, light.cos_inner, dot(-to_light, light.direction));
    return light.color * strength * reflectance(surface, to_light);
}

vec3 punctual_lights(Surface surface) {
    vec3 color = vec3(0.0);
#if TILED_LIGHTS
    uint tile = tile_index(uvec2(gl_FragCoord.xy) / TILE_SIZE);
    for (uint word = 0; word < WORDS_PER_TILE; ++word) {
        for (uint bits = tile_lights[tile][word]; bits != 0; bits &= bits - 1) {
            color += punctual_light(surface, frame.lights[32 * word + findLSB(bits)]);
        }
    }
#else
    for (uint index = 0; index < frame.light_count; ++index) color += punctual_light(surface, frame.lights[index]);
#endif
    return color;
}

vec3 sky_light(Surface surface) {
    vec3 color = surface.diffuse * sky_radiance(normalize(surface.normal + vec3(0.0, 1.5, 0.0)));
#if QUALITY > 0
    vec3 dominant = mix(reflect(-surface.to_eye, surface.normal), surface.normal, square(surface.roughness));
    color += sky_radiance(normalize(dominant)) * environment_brdf(surface.f0, surface.roughness, surface.n_dot_v);
#endif
#if CLEARCOAT
    float coat = material.coat * schlick(0.04, 1.0, saturate(dot(surface.smooth_normal, surface.to_eye)));
    color = mix(color, sky_radiance(reflect(-surface.to_eye, surface.smooth_normal)), coat);
#endif
    return color;
}

#endif
