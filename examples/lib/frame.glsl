// Set 0: what changes once a frame.
#ifndef FRAME_GLSL
#define FRAME_GLSL

struct Light {
    vec3 position;
    float range;
    vec3 color;
    float cos_outer;  // -1 for a point light.
    vec3 direction;
    float cos_inner;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    mat4 inverse_view_projection;
    mat4 sun_view_projection;
    vec3 camera_position;
    float time;
    vec3 to_sun;
    float fog_density;
    vec3 sun_color;
    uint light_count;
    uvec2 resolution;
    vec2 wind;
    Light lights[MAX_LIGHTS];
} frame;

// The direction from the camera through a point of the screen, given from 0 to 1.
vec3 view_ray(vec2 uv) {
    vec4 far = frame.inverse_view_projection * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
    return normalize(far.xyz / far.w - frame.camera_position);
}

#endif
