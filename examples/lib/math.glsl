#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float pow5(float x) { return square(square(x)) * x; }
float max_of(vec3 v) { return max(v.x, max(v.y, v.z)); }

mat2 rotation(float angle) {
    float s = sin(angle), c = cos(angle);
    return mat2(c, s, -s, c);
}

#endif
