#version 450
#extension GL_GOOGLE_include_directive : require

#define EXPOSURE_ACCESS readonly
#include "color.glsl"
#include "exposure.glsl"
#include "noise.glsl"
#include "pass.glsl"

layout(set = 1, binding = 1) uniform sampler2D bloom;

void main() {
    vec3 color = neighbour(ivec2(0));
#if BLOOM
    color += 0.6 * texture(bloom, in_uv).rgb;
#endif
#if AUTO_EXPOSURE
    color *= metering.exposure;
#endif
#ifdef VIGNETTE
    vec2 from_centre = in_uv - 0.5;
    color /= square(1.0 + dot(from_centre, from_centre));
#endif
    color = linear_to_srgb(saturate(TONE_CURVE(color)));
#ifdef DITHER
    // Triangular noise of one 8-bit step hides banding.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color += (white_noise(pixel) - white_noise(pixel.yx + 4096)) / 255.0;
#endif
    out_color = vec4(color, 1.0);
}
