// The interface of a full-screen pass over one image.
#ifndef PASS_GLSL
#define PASS_GLSL

layout(set = 1, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 in_uv;
layout(location = 0) out vec4 out_color;

// The texel under this fragment, or one near it. The edges are repeated.
vec3 neighbour(ivec2 offset) {
    ivec2 size = textureSize(source, 0);
    return texelFetch(source, clamp(ivec2(in_uv * vec2(size)) + offset, ivec2(0), size - 1), 0).rgb;
}

#endif
