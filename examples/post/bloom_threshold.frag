#version 450
#extension GL_GOOGLE_include_directive : require

#include "color.glsl"
#include "pass.glsl"

// Keeps what is brighter than white, with a soft knee.
vec3 excess(vec3 color) {
    const float threshold = 1.0, knee = 0.5;
    float level = max_of(color);
    float soft = square(clamp(level - threshold + knee, 0.0, 2.0 * knee)) / (4.0 * knee);
    return color * max(soft, level - threshold) / max(level, 1e-4);
}

// Halves the resolution. Weighing by the inverse luminance keeps single bright texels from flickering.
void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        vec3 color = texture(source, in_uv + texel * (vec2(corner & 1, corner >> 1) - 0.5)).rgb;
        sum += vec4(color, 1.0) / (1.0 + luminance(color));
    }
    out_color = vec4(excess(sum.rgb / sum.a), 1.0);
}
