#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

#include "pass.glsl"

// An unsharp mask, held within the range of the neighbours so that edges get no halo.
void main() {
    const ivec2 offsets[] = {ivec2(0, -1), ivec2(-1, 0), ivec2(1, 0), ivec2(0, 1)};
    real3 centre = real3(neighbour(ivec2(0)));
    real3 lowest = centre, highest = centre, sum = real3(0.0);
    for (int i = 0; i < offsets.length(); ++i) {
        real3 color = real3(neighbour(offsets[i]));
        lowest = min(lowest, color);
        highest = max(highest, color);
        sum += color;
    }
    out_color = vec4(clamp(centre + real(0.5) * (centre - real(0.25) * sum), lowest, highest), 1.0);
}
