#version 450
#extension GL_GOOGLE_include_directive : require

#include "pass.glsl"

// Baked in, so the loop unrolls and the weights become constants.
layout(constant_id = 0) const int TAPS = 5;

void main() {
    const ivec2 axis = ivec2(1 - VERTICAL, VERTICAL);
    float sigma = float(TAPS) / 5.0;
    vec4 sum = vec4(0.0);
    for (int tap = -TAPS / 2; tap <= TAPS / 2; ++tap) {
        sum += vec4(neighbour(axis * tap), 1.0) * exp(-0.5 * float(tap * tap) / (sigma * sigma));
    }
    out_color = sum / sum.a;
}
