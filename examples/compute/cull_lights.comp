#version 450
#extension GL_GOOGLE_include_directive : require

#define TILE_ACCESS writeonly
#include "tiles.glsl"

// One workgroup for each tile, one invocation for each light.
layout(local_size_x = MAX_LIGHTS) in;

shared vec3 corner_rays[4];
shared uint visible[WORDS_PER_TILE];

// Tests the light's sphere against the four planes through the camera and the tile's edges.
bool reaches_tile(Light light) {
    for (int edge = 0; edge < 4; ++edge) {
        vec3 inwards = normalize(cross(corner_rays[edge], corner_rays[(edge + 1) % 4]));
        if (dot(inwards, light.position - frame.camera_position) < -light.range) return false;
    }
    return true;
}

void main() {
    const uvec2 corners[] = {uvec2(0, 0), uvec2(1, 0), uvec2(1, 1), uvec2(0, 1)};
    uint lane = gl_LocalInvocationIndex;
    if (lane < 4) corner_rays[lane] = view_ray(vec2((gl_WorkGroupID.xy + corners[lane]) * TILE_SIZE) / frame.resolution);
    if (lane < WORDS_PER_TILE) visible[lane] = 0;
    barrier();

    if (lane < frame.light_count && reaches_tile(frame.lights[lane])) atomicOr(visible[lane / 32], 1u << (lane % 32));
    barrier();

    if (lane < WORDS_PER_TILE) tile_lights[tile_index(gl_WorkGroupID.xy)][lane] = visible[lane];
}
