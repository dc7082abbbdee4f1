#ifndef NOISE_GLSL
#define NOISE_GLSL

// Integer hashing gives the same noise on every GPU, which fract(sin(x)) does not.
uint pcg_hash(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
    return (word >> 22) ^ word;
}

// In [0, 1).
float white_noise(ivec2 cell) {
    return float(pcg_hash(uint(cell.x) + pcg_hash(uint(cell.y))) >> 8) / 16777216.0;
}

float value_noise(vec2 position) {
    ivec2 cell = ivec2(floor(position));
    vec2 t = smoothstep(0.0, 1.0, fract(position));
    return mix(mix(white_noise(cell), white_noise(cell + ivec2(1, 0)), t.x),
               mix(white_noise(cell + ivec2(0, 1)), white_noise(cell + ivec2(1, 1)), t.x), t.y);
}

float fractal_noise(vec2 position, int octaves) {
    float sum = 0.0, amplitude = 0.5;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += amplitude * value_noise(position);
        position = mat2(1.6, 1.2, -1.2, 1.6) * position;
        amplitude *= 0.5;
    }
    return sum;
}

#endif
