#ifndef COLOR_GLSL
#define COLOR_GLSL

#include "math.glsl"

float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 linear_to_srgb(vec3 color) {
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

// Krzysztof Narkowicz's fit of the ACES curve.
vec3 aces_fitted(vec3 x) {
    x *= 0.6;
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

vec3 hable_segment(vec3 x) {
    const float shoulder = 0.15, slope = 0.5, angle = 0.1, toe = 0.2, toe_top = 0.02, toe_bottom = 0.3;
    return (x * (shoulder * x + angle * slope) + toe * toe_top) / (x * (shoulder * x + slope) + toe * toe_bottom)
           - toe_top / toe_bottom;
}

// John Hable's curve.
vec3 hable_filmic(vec3 x) {
    const vec3 white = vec3(11.2);
    return hable_segment(2.0 * x) / hable_segment(white);
}

vec3 reinhard_extended(vec3 x) {
    const float white = 4.0;
    float level = luminance(x);
    return x * (1.0 + level / square(white)) / (1.0 + level);
}

#endif
