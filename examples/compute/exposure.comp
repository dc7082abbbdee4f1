#version 450
#extension GL_GOOGLE_include_directive : require

#include "exposure.glsl"

layout(local_size_x = BIN_COUNT) in;

shared uvec2 sums[BIN_COUNT];  // Of pixels, and of their bins.

// Moves the exposure towards the one that makes the scene's mean middle grey, and clears the histogram.
void main() {
    uint bin = gl_LocalInvocationIndex;
    sums[bin] = metering.bins[bin] * uvec2(1, bin);
    metering.bins[bin] = 0;
    barrier();

    for (uint stride = BIN_COUNT / 2; stride > 0; stride /= 2) {
        if (bin < stride) sums[bin] += sums[bin + stride];
        barrier();
    }

    if (bin != 0 || sums[0].x == 0) return;
    float mean_stops = mix(MIN_STOPS, MAX_STOPS, float(sums[0].y) / float(sums[0].x) / (BIN_COUNT - 1));
    metering.exposure = mix(metering.exposure, 0.18 / exp2(mean_stops), metering.adaptation);
}
