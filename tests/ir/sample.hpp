#pragma once

#include <string_view>

namespace baker::test {

/// A little of everything that the IR has a special form for.
inline constexpr std::string_view sample_shader = R"(#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(constant_id = 3) const int COUNT = 4;
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; float weight; };
layout(push_constant) uniform Push { Link first; int64_t mode; mat3 turn; };
layout(binding = 0) uniform sampler2D layers[];
layout(location = 0) in mediump vec2 uv;
layout(location = 1) flat in int layer;
layout(location = 0) out vec4 color;
struct Tap { vec2 offset; float weights[2]; };

float weigh(inout Tap tap, Link link) {
  for (int i = 0; i < COUNT * 2; ++i) {
    if (link.weight < 0.0) return tap.weights[i & 1];
    link = link.next;
    tap.offset += 0.5;
  }
  return sqrt(link.weight);
}

void main() {
  Tap tap = Tap(uv, float[](1.0, 2.0));
  precise float total = weigh(tap, first) * uv.x + uv.y;
  switch (int(mode)) {
    case 1: total += weigh(tap, first.next);
    case 2: total *= 2.0; break;
    default: discard;
  }
  for (int i = 0; i < 3; ++i) total += turn[i].y;
  color = total * textureOffset(layers[nonuniformEXT(layer)], tap.offset, ivec2(1, -1));
})";

}  // namespace baker::test
