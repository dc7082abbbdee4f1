#version 450
#extension GL_GOOGLE_include_directive : require

#include "color.glsl"
#include "exposure.glsl"

// As many invocations as there are bins.
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform sampler2D scene;

shared uint local_bins[BIN_COUNT];

uint bin_of(float level) {
    if (level < exp2(MIN_STOPS)) return 0;
    return uint(saturate((log2(level) - MIN_STOPS) / (MAX_STOPS - MIN_STOPS)) * (BIN_COUNT - 1));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    local_bins[lane] = 0;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, textureSize(scene, 0)))) {
        atomicAdd(local_bins[bin_of(luminance(texelFetch(scene, pixel, 0).rgb))], 1);
    }
    barrier();

    if (local_bins[lane] > 0) atomicAdd(metering.bins[lane], local_bins[lane]);
}
