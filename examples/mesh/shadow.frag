#version 450
#extension GL_GOOGLE_include_directive : require

#include "material.glsl"

layout(location = 0) in vec2 in_uv;

void main() {
#if ALPHA_TEST
    base_color_or_discard(in_uv);
#endif
}
