#version 450
#extension GL_GOOGLE_include_directive : require

#include "frame.glsl"
#include "noise.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;  // w is the sign of the bitangent.
layout(location = 3) in vec2 in_uv;
#if JOINTS_PER_VERTEX > 0
layout(location = 4) in vec4 in_joints;  // A scaled integer format.
layout(location = 5) in vec4 in_weights;
#include "skinning.glsl"
#endif

layout(set = 2, binding = 0) uniform Object { mat4 object_to_world; };
#if INSTANCED
layout(set = 2, binding = 2) readonly buffer Instances { mat4 instance_to_object[]; };
#endif

layout(location = 0) out vec2 out_uv;
#if !DEPTH_ONLY
layout(location = 1) out vec3 out_position;
layout(location = 2) out vec3 out_normal;
layout(location = 3) out vec4 out_tangent;
#endif

// Gusts travel with the wind, and bend a plant more the higher the vertex is above its root.
vec3 sway(vec3 root, float height) {
    float gust = value_noise(root.xz * 0.5 - frame.wind * frame.time);
    vec2 offset = frame.wind * (gust + 0.2 * sin(3.0 * frame.time + root.x)) * height * height;
    return vec3(offset.x, -0.5 * dot(offset, offset), offset.y);
}

void main() {
    vec3 position = in_position, normal = in_normal, tangent = in_tangent.xyz;
#if DUAL_QUATERNIONS
    skin_with_dual_quaternions(uvec4(in_joints), in_weights, position, normal, tangent);
#elif JOINTS_PER_VERTEX > 0
    skin_linearly(uvec4(in_joints), in_weights, position, normal, tangent);
#endif

    mat4 to_world = object_to_world;
#if INSTANCED
    to_world *= instance_to_object[gl_InstanceIndex];
#endif
    vec3 world = (to_world * vec4(position, 1.0)).xyz;
#ifdef WIND
    world += sway(to_world[3].xyz, max(position.y, 0.0));
#endif

    out_uv = in_uv;
#if DEPTH_ONLY
    gl_Position = frame.sun_view_projection * vec4(world, 1.0);
#else
    gl_Position = frame.view_projection * vec4(world, 1.0);
    out_position = world;
    out_normal = transpose(inverse(mat3(to_world))) * normal;
    out_tangent = vec4(mat3(to_world) * tangent, in_tangent.w);
#endif
}
