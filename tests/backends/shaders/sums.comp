#version 450

layout(local_size_x = 8) in;

layout(push_constant) uniform Step { float scale; };
layout(set = 0, binding = 0) readonly buffer Terms { vec4 terms[]; };
layout(set = 0, binding = 1) buffer Sums {
  uint count;
  float sums[];
};
layout(set = 1, binding = 0, rgba8) writeonly uniform image2D picture;

shared float partial[8];

void main() {
  const uint id = gl_GlobalInvocationID.x;
  partial[gl_LocalInvocationID.x] = dot(terms[id], vec4(scale));
  barrier();
  sums[id] = partial[7 - gl_LocalInvocationID.x] + float(min(terms.length(), 4) + gl_NumWorkGroups.x);
  atomicAdd(count, id);
  imageStore(picture, ivec2(gl_LocalInvocationID.x, gl_WorkGroupID.x), terms[id]);
}
