#version 450
#include <tone.glsl>
layout(location = 0) out vec4 colour;
void main() { colour = tone * LIT * GAIN; }
