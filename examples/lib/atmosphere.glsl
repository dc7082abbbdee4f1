#ifndef ATMOSPHERE_GLSL
#define ATMOSPHERE_GLSL

#include "frame.glsl"
#include "math.glsl"

float henyey_greenstein(float cos_angle, float g) {
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * cos_angle, 1.5));
}

// The light that arrives from a direction, without the sun's disc.
vec3 sky_radiance(vec3 direction) {
    const vec3 zenith = vec3(0.06, 0.16, 0.45), horizon = vec3(0.5, 0.52, 0.58), ground = vec3(0.1, 0.08, 0.07);
    vec3 color = mix(horizon, direction.y > 0.0 ? zenith : ground, sqrt(abs(direction.y)));
    return color + 0.1 * frame.sun_color * henyey_greenstein(dot(direction, frame.to_sun), 0.7);
}

// Fog whose density halves with each few metres of height, integrated along the ray.
vec3 apply_fog(vec3 color, vec3 position) {
    const float falloff = 0.35;
    vec3 ray = position - frame.camera_position;
    float rise = falloff * ray.y;
    float depth = frame.fog_density * exp(-falloff * frame.camera_position.y) * length(ray);
    if (abs(rise) > 0.01) depth *= (1.0 - exp(-rise)) / rise;
    return mix(sky_radiance(normalize(vec3(ray.x, 0.0, ray.z))), color, exp(-depth));
}

#endif
