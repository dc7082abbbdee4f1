// What the exposure passes share: a histogram of log luminance, and the exposure made from it.
#ifndef EXPOSURE_GLSL
#define EXPOSURE_GLSL

#ifndef EXPOSURE_ACCESS
#define EXPOSURE_ACCESS
#endif

#define BIN_COUNT 64
const float MIN_STOPS = -8.0, MAX_STOPS = 4.0;

layout(set = 0, binding = 3) EXPOSURE_ACCESS buffer Metering {
    float exposure;
    float adaptation;  // How far the exposure moves towards its goal in this frame, from 0 to 1.
    uint bins[BIN_COUNT];
} metering;

#endif
