// What each optional feature adds to the patterns of grammar.hpp.
#pragma once

#include "tests/random/generator.hpp"
#include "tests/random/grammar.hpp"

namespace baker::test::grammar {

/// Statements that belong together. A line `...` stands for random statements, which may leave early.
struct Shape {
  std::string_view text;
  int rounds =
      0;  ///< If it has loops: the most rounds that they run together, and each `...` is inside them.
};

struct Expression {
  char type;
  std::string_view pattern;
};

struct Addition {
  bool Features::* feature;
  std::string_view declarations;
  std::vector<Expression> expressions;
  std::vector<Shape> shapes;
  bool needs_all_invocations = false;  ///< It stands only in uniform control flow.
};

// clang-format off
/// Floats that round. All arithmetic on them is `precise`, so its bits are defined. `normal` keeps results away from
/// zeros, denormals and infinities.
inline const Type rounded_float =
  {'r', "float", 10,
   {"0.1", "0.3", "(-0.7)", "1.0", "1.1", "3.0", "(-3.3)", "1000.1"},
   {"normal(plus($r, $r))", "normal(minus($r, $r))", "normal(times($r, $r))", "normal(over($r, $r))", "normal(over($r, `r))",
    "normal(plus(times($r, $r), $r))", "normal(plus(plus($r, `r), `r))", "normal(minus(plus($r, `r), `r))",
    "normal(minus(`r, minus($r, `r)))", "normal(times(times($r, `r), `r))", "normal(times(over(`r, $r), `r))",
    "normal(minus(plus($r, 8388608.0), 8388608.0))", "fraction($u)", "fraction($u)", "($b ? $r : $r)", "(-$r)", "max($r, $r)"},
   {},
   {},
   "floatBitsToUint({0})"};

inline const std::vector<Addition> additions = {
  {&Features::shapes, "", {}, {
    // Consecutive branches on one condition, and on conditions that only look equal.
    {"{ bool c = $b; uint x = $u;\nif (c) {\nx += $u;\n...\n}\nif (c) {\n@u = x;\n...\n}\nnote(x); }"},
    {"{ bool c = $b; uint x = $u;\nif (c) {\n...\nx ^= $u;\n} else {\n@u = x++;\n}\nx *= 3u;\nif (!c) {\nx += $u;\n...\n}\nnote(x); }"},
    {"{ uint x = $u, k = #8;\nif (x > 3u) {\nlanes[LANE].words[k] = $u;\n}\nuint y = raw[LANE * LANE_WORDS + k];\n"
     "if (x <= 3u) {\nnote(y);\n} else {\nlanes[LANE].words[#8] += y;\n}\nif (x > 3u) {\n...\n}\n}"},
    {"{ uint x = $u;\nif (KNOB > 4u) {\nx += $u;\n}\nif (KNOB > 4u) {\n...\nnote(x);\n}\nif (!(KNOB > 4u)) {\nx = $u;\n}\nnote(x); }"},
    {"{ uint x = $u;\nif ((x & 1u) == 0u) {\nx += $u;\n}\nif ((x & 1u) == 0u) {\n...\n}\nnote(x); }"},
    {"if (lanes[LANE].words[1] < 8u) {\nraw[LANE * LANE_WORDS + #2] = $u;\n}\nif (lanes[LANE].words[1] < 8u) {\n...\n}"},
    // Branches that are invariant in a loop, or become so only after its first round.
    {"{ bool c = $b; uint x = $u; for (uint j = $u & 3u; j < 4u; ++j) {\nif (c) {\nx += j;\n...\n} else {\nx *= 3u;\n}\nnote(x);\n} }", 5},
    {"{ uint x = $u; for (uint j = 0u, end = $u & 3u; j < end; ++j) {\nx += $u;\nif (KNOB > 4u) {\n...\nx ^= j;\n}\n} note(x); }", 4},
    {"[[unroll]] for (uint j = 0u; j < 3u; ++j) {\nif (KNOB == 6u) {\n@u += j;\n} else {\n...\n}\n}", 4},
    {"{ bool c = $b; [[dont_unroll]] for (uint j = 0u; j < 3u; ++j) {\nnote(j);\nif (c) break;\nif (KNOB < 5u) continue;\n...\n} }", 4},
    {"{ bool c = $b; for (uint j = $u & 1u; j < 3u; ++j) {\nif (c) {\n...\nc = $b;\n}\nnote(j);\n} }", 4},
    // Loops of constant trips over local arrays.
    {"{ uint a[4] = $A; for (int j = 0; j < 4; ++j) {\na[j] += a[3 - j] ^ $u;\n...\n} note(digest(a)); }", 5},
    {"{ uint a[4] = $A; [[unroll]] for (int j = 0; j < 2; ++j) { [[unroll]] for (int k = 0; k < 2; ++k) {\n"
     "if ($b) continue;\na[2 * j + k] = a[j] * 3u + $u;\nif ($b) break;\n} } note(digest(a)); }", 9},
    {"{ uint a[2][2] = {{$u, 1u}, {2u, $u}}; for (int j = 0; j < 2; ++j) { for (int k = 0; k <= j; ++k) {\n"
     "a[j][k] += a[k][j] + $u;\n} } note(a[#2][#2] + a[1][1]); }", 9},
    {"{ uint a[4] = $A; for (uint j = 3u; j > 0u; --j) { for (uint k = $u & 3u; k < 3u; ++k) {\n"
     "a[j] += a[j - 1u] + k;\n...\n} } note(digest(a)); }", 16},
    {"{ uint a[4] = $A; [[unroll]] for (uint j = 0u; j < 3u; ++j) {\nfor (uint k = 0u; k < (a[j] & 3u); ++k) {\n"
     "a[j + 1u] += k + $u;\nif ($b) break;\n}\nif (j == 1u) continue;\nnote(a[j]);\n} note(a[3]); }", 16},
    {"{ uint a[4] = $A; for (uint j = $u & 1u; j < 3u; ++j) { for (uint k = 0u; k < 4u; ++k) {\n"
     "a[k] += k == j ? $u : a[0];\n} } note(a[#4]); }", 20},
    // A comparison of the counter with the bounds of its range.
    {"[[dont_unroll]] for (uint j = 1u; j <= 4u; ++j) {\nnote(uint(j < 4u) + 2u * uint(j > 1u) + (j & 3u) + j % 4u + j / 4u + min(j, 3u));\n}", 5},
    {"{ uint x = $u & 7u; if (x < 4u) {\nnote(uint(x < 3u) + (x & 3u) + x / 3u);\n} else {\nnote(uint(x > 4u) + max(x, 5u));\n} }"},
    // A load between two stores, and a store that reaches a load only by the loop's next round.
    {"{ uint k = #4, x = $u;\nlanes[LANE].words[k] = x + 1u;\nnote(raw[LANE * LANE_WORDS + k]);\nlanes[LANE].words[k] = x;\n}"},
    {"{ uint a[4] = $A, k = $u & 3u;\na[1] = $u;\nnote(a[k]);\na[1] = 5u;\nnote(a[3u - k]); }"},
    {"lanes[LANE].words[2] = $u;\nfor (uint j = $u & 1u; j < 3u; ++j) {\nnote(lanes[LANE].words[2]);\n...\nraw[LANE * LANE_WORDS + 2u] += j + 1u;\n}", 4},
    // A load inside a loop, whose value is used after the loop.
    {"{ uint x, j = $u & 3u; do { x = lanes[LANE].words[j];\n...\n} while (++j < 4u); note(x); }", 5},
    {"{ uint x, j = 0u; for (;;) { x = raw[LANE * LANE_WORDS + j]; if (++j > 3u || (x & 1u) == 0u) break;\n"
     "lanes[LANE].words[#4] += x;\n} @u = x; }", 5}}},

  // `precise` stays inside functions, since glslang can crash when it spreads to a struct's constructor.
  {&Features::rounding, R"(
float normal(float x) { return abs(x) < 0.001 ? 0.3 : clamp(x, -4096.0, 4096.0); }
float plus(float x, float y) { precise float z = x + y; return z; }
float minus(float x, float y) { precise float z = x - y; return z; }
float times(float x, float y) { precise float z = x * y; return z; }
float over(float x, float y) { precise float z = x / y; return z; }
float add_and_subtract(float x, float y) { precise float z = x + y - y; return normal(z); }
float multiply_and_divide(float x, float y) { precise float z = x * y / y; return normal(z); }
float subtract_twice(float x, float y) { precise float z = x - (x - y); return normal(z); }
float scale_twice(vec2 v, float x, float y) { precise vec2 z = v * x * y - v.yx; return normal(z.x); }
float fraction(uint bits) { return uintBitsToFloat(bits * 0x9e3779b9u >> 7 | 0x3e000000u); }
)",
   {{'u', "floatBitsToUint($r)"}, {'b', "($r < $r)"}},
   {{"note(floatBitsToUint(add_and_subtract(fraction($u), $r)));"},
    {"note(floatBitsToUint(multiply_and_divide(fraction($u), $r)));"},
    {"note(floatBitsToUint(subtract_twice($r, fraction($u))));"},
    {"note(floatBitsToUint(normal(plus(plus(times(times(fraction($u), `r), `r), `r), `r))));"},
    {"@r = scale_twice(vec2(fraction($u), $r), `r, `r);"},
    {"{ float sum = $r; for (int j = 0; j < 3; ++j) {\nsum = plus(sum, `r);\n...\n} note(floatBitsToUint(normal(sum))); }", 4}}},

  // `canvas` and `mirror` are one image, in which each invocation keeps to its own row.
  {&Features::images, R"(
layout(binding = 2, r32ui) uniform uimage2D canvas;
layout(binding = 3, r32ui) uniform uimage2D mirror;
#define AT(x) ivec2(x, LANE)
)",
   {{'u', "imageLoad(canvas, AT(#2)).x"}, {'u', "imageLoad(mirror, AT(#4)).x"}, {'u', "imageAtomicAdd(canvas, AT(#4), $u)"},
    {'x', "texelFetch(table, ivec2($w & 3u), 0)"}, {'f', "textureLod(table, centre($w), 0.0).y"}},
   {{"imageStore(canvas, AT(#4), uvec4($u));"},
    {"imageStore(canvas, AT(#2), uvec4($u));\n@u = imageLoad(mirror, AT(#2)).x;"},
    {"{ ivec2 at = AT(#4); uint x = imageLoad(canvas, at).x;\nimageStore(mirror, at, uvec4($u));\nnote(imageLoad(canvas, at).x);\nnote(x); }"},
    {"{ ivec2 at = AT(#4); uint x = imageLoad(mirror, at).x;\nimageStore(mirror, at, uvec4($u));\nif ($b) {\nnote(x);\n...\n}\n}"},
    {"for (uint j = $u & 1u; j < 3u; ++j) {\nnote(imageLoad(canvas, AT(1)).x);\nimageStore(mirror, AT(#2), uvec4($u + j));\n}", 4},
    {"{ vec4 x = textureLod(table, centre($w), 0.0);\nif ($b) {\n...\nnote(uint(x.z));\n}\n}"}}},

  {&Features::subgroups, "",
   {{'u', "subgroupAdd($u)"}, {'u', "subgroupXor($u)"}, {'u', "subgroupExclusiveAdd($u)"}, {'i', "subgroupMin($i)"},
    {'u', "subgroupBallot($b).x"}, {'u', "subgroupBallot(true).x"}, {'u', "subgroupBroadcastFirst($u)"},
    {'b', "subgroupAny($b)"}, {'b', "subgroupAll($b)"}, {'b', "subgroupElect()"}},
   {{"{ uint x = subgroupAdd($u + LANE);\nif (odd($u)) {\nnote(x);\n...\n}\n}"},
    {"{ uint x = $u + LANE;\nnote(subgroupMax(x));\nif (odd($u)) {\nnote(subgroupMax(x));\n...\n}\nnote(subgroupMax(x)); }"},
    {"{ uint x = $u + LANE, y = 0u;\nif (odd($u)) {\ny = subgroupBroadcastFirst(x);\n} else {\ny = subgroupBroadcastFirst(x);\n}\nnote(y); }"},
    {"{ bool c = odd($u);\nif (c) {\n@u += 1u;\n}\nuint x = subgroupBallot(true).x;\nif (c) {\nnote(x);\n}\n}"},
    {"{ uint x = $u; for (uint j = ($u + LANE) & 3u; j < 4u; ++j) {\nnote(subgroupAdd(x));\n...\n} }", 5},
    {"{ bool c = odd($u); [[dont_unroll]] for (uint j = 0u; j < 2u; ++j) {\nif (c) {\n@u += j;\n}\nnote(subgroupBallot(true).x);\n} }", 3}}},

  // An invocation touches another's row of `scratch` only between two barriers, which are on one line.
  {&Features::barriers, "", {},
   {{"{ scratch[LANE][#4] = $u + LANE; barrier(); uint x = digest(scratch[LANE ^ 9u]); barrier();\nscratch[LANE][#4] = $u;\nnote(x); }"},
    {"{ uint x = scratch[LANE][1], y = $u; barrier(); scratch[LANE ^ 8u][1] = y + LANE; barrier();\nnote(scratch[LANE][1] - x); }"},
    {"{ scratch[LANE][2] += $u; barrier(); uint x = scratch[(LANE + 5u) % LANES][2]; barrier(); scratch[LANE][2] = $u;\nif ($b) {\nnote(x);\n}\n}"},
    {"{ uint x = $u; barrier(); atomicAdd(scratch[0][3], x); barrier(); x = scratch[0][3]; barrier(); note(x); }"},
    {"for (uint j = 8u; j > 1u; j /= 2u) { barrier(); uint x = scratch[LANE ^ j][0]; barrier();\nscratch[LANE][0] += x * 3u + $u;\n}", 4},
    {"for (uint j = 0u; j < (KNOB & 3u); ++j) { scratch[LANE][1] += j + LANE; barrier(); note(scratch[15u - LANE][1]); barrier();\n"
     "if (KNOB > 4u) { barrier(); scratch[LANE ^ 12u][0] ^= trace; barrier(); }\n}", 4}},
   true},

  {&Features::derivatives, "", {},
   {{"{ float x = dFdxFine($f + float(LANE * LANE));\nif (odd($u)) {\nnote(uint(int(x)));\n...\n}\n}"},
    {"{ vec4 x = $x * gl_FragCoord.y; vec2 y = dFdyFine(x.xy + float(LANE));\nif (odd($u)) {\n...\n} else {\nnote(uint(int(y.x + y.y)));\n}\n}"},
    {"{ float x = fwidthFine(float($u + LANE & 15u));\nfor (uint j = ($u + LANE) & 3u; j < 2u; ++j) {\nnote(uint(x));\n...\n}\n}", 3},
    {"{ vec4 x = texture(table, centre($w));\nif (odd($u)) {\nnote(uint(x.x));\n...\n}\n}"},
    {"{ vec2 at = centre($w + LANE); vec4 x = texture(table, at, 1.0);\n...\nnote(odd($u) ? digest(uvec4(x)) : $u); }"},
    // Whole quads take these branches. `roundEven` marks an operand that must stay outside: see execution.cpp.
    {"{ float x = roundEven(float(($u + LANE & 7u) + 1u));\nif (gl_FragCoord.x > 2.0) {\nnote(uint(int(dFdxFine(x * x))));\n...\n}\n}"},
    {"{ float x = roundEven(float(($u + LANE & 7u) + 1u));\nif (gl_FragCoord.x > 2.0) {\nnote(uint(texture(table, centre(uvec2(x))).x));\n}\n}"},
    {"{ bool c = odd($u);\nif (c) {\n@u += 1u;\n}\nfloat x = dFdxFine(float(trace + LANE & 15u));\nif (c) {\nnote(uint(int(x)));\n}\n}"}},
   true},
};
// clang-format on

/// `odd` makes a condition on which invocations are likely to differ.
inline constexpr std::string_view divergence_declarations = R"(
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
bool odd(uint x) { return ((x + LANE) & 1u) != 0u; }
)";

/// The texture has 4 by 4 small whole numbers, and is sampled at their centres.
inline constexpr std::string_view texture_declarations = R"(
layout(binding = 4) uniform sampler2D table;
vec2 centre(uvec2 texel) { return vec2(texel & 3u) * 0.25 + 0.125; }
)";

}  // namespace baker::test::grammar
