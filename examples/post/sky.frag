#version 450
#extension GL_GOOGLE_include_directive : require

#include "atmosphere.glsl"
#include "noise.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

vec3 add_clouds(vec3 color, vec3 ray) {
    if (ray.y <= 0.0) return color;
    vec2 place = 1.5 * ray.xz / (ray.y + 0.12) + 0.05 * frame.wind * frame.time;
    float density = fractal_noise(place, CLOUD_OCTAVES);
    float towards_sun = fractal_noise(place + 0.2 * frame.to_sun.xz, CLOUD_OCTAVES);
    vec3 cloud = vec3(0.5) + 0.2 * frame.sun_color * saturate(0.5 + 3.0 * (density - towards_sun));
    return mix(color, cloud, smoothstep(0.42, 0.7, density) * smoothstep(0.0, 0.12, ray.y));
}

void main() {
    vec3 ray = view_ray(in_uv);
    vec3 color = sky_radiance(ray) + 8.0 * frame.sun_color * smoothstep(0.9992, 0.9996, dot(ray, frame.to_sun));
#if CLOUD_OCTAVES > 0
    color = add_clouds(color, ray);
#endif
    out_color = vec4(color, 1.0);
}
