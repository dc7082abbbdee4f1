#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

// `alpha` is the square of the perceptual roughness throughout.
float ggx_distribution(float n_dot_h, float alpha) {
    return square(alpha / (1.0 + square(n_dot_h) * (square(alpha) - 1.0))) / PI;
}

// Height-correlated Smith, with the 4 n.l n.v of the denominator included.
float smith_visibility(float n_dot_v, float n_dot_l, float alpha) {
    float view = n_dot_l * sqrt(mix(square(n_dot_v), 1.0, square(alpha)));
    float light = n_dot_v * sqrt(mix(square(n_dot_l), 1.0, square(alpha)));
    return 0.5 / (view + light);
}

float smith_visibility_fast(float n_dot_v, float n_dot_l, float alpha) {
    return 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
}

float kelemen_visibility(float l_dot_h) { return 0.25 / max(square(l_dot_h), 1e-3); }

float schlick(float f0, float f90, float cos_angle) { return mix(f0, f90, pow5(1.0 - cos_angle)); }
vec3 schlick(vec3 f0, float cos_angle) { return mix(f0, vec3(1.0), pow5(1.0 - cos_angle)); }

float burley_diffuse(float n_dot_v, float n_dot_l, float l_dot_h, float alpha) {
    float f90 = 0.5 + 2.0 * alpha * square(l_dot_h);
    return schlick(1.0, f90, n_dot_l) * schlick(1.0, f90, n_dot_v) / PI;
}

// Estevez and Kulla's sheen distribution, with Neubelt's visibility.
float sheen_lobe(float n_dot_v, float n_dot_l, float n_dot_h, float alpha) {
    float sin_squared = max(1.0 - square(n_dot_h), 0.0078125);
    float distribution = (2.0 + 1.0 / alpha) * pow(sin_squared, 0.5 / alpha) / (2.0 * PI);
    return distribution / (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// Brian Karis's fit of the split-sum table.
vec3 environment_brdf(vec3 f0, float roughness, float n_dot_v) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 scale_bias = vec2(-1.04, 1.04) * (min(square(r.x), exp2(-9.28 * n_dot_v)) * r.x + r.y) + r.zw;
    return f0 * scale_bias.x + scale_bias.y;
}

#endif
