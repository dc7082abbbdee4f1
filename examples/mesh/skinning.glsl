#ifndef SKINNING_GLSL
#define SKINNING_GLSL

// One pose in two forms: the rows of a 3x4 matrix, and a unit dual quaternion.
struct Joint {
    mat3x4 rows;
    mat2x4 dual_quaternion;
};

layout(set = 2, binding = 1) readonly buffer Skeleton { Joint skeleton[]; };

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void skin_linearly(uvec4 joints, vec4 weights, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    mat3x4 blend = mat3x4(0.0);
    float total = 0.0;
    for (int i = 0; i < JOINTS_PER_VERTEX; ++i) {
        blend += skeleton[joints[i]].rows * weights[i];
        total += weights[i];
    }
    blend /= total;  // Joints beyond this permutation's count are left out.
    position = vec4(position, 1.0) * blend;
    normal = vec4(normal, 0.0) * blend;
    tangent = vec4(tangent, 0.0) * blend;
}

// Keeps the volume of a twisted limb (Kavan and others, 2007).
void skin_with_dual_quaternions(uvec4 joints, vec4 weights, inout vec3 position, inout vec3 normal,
                                inout vec3 tangent) {
    vec4 pivot = skeleton[joints.x].dual_quaternion[0];
    mat2x4 blend = mat2x4(0.0);
    for (int i = 0; i < JOINTS_PER_VERTEX; ++i) {
        mat2x4 joint = skeleton[joints[i]].dual_quaternion;
        blend += joint * (dot(joint[0], pivot) < 0.0 ? -weights[i] : weights[i]);
    }
    blend /= length(blend[0]);
    vec4 real = blend[0], dual = blend[1];
    position = rotate(real, position) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    normal = rotate(real, normal);
    tangent = rotate(real, tangent);
}

#endif
