// The pieces of a random program. Each is a pattern of GLSL with holes, filled from left to right:
//
//   $t  an expression of type t      @t  a place of type t that may be written      `t  a literal of type t
//   #n  an index below the digit n, constant or computed
//
// No filling has undefined behaviour. Divisors, shifts and indices are brought into range, and every float is
// a whole number within 64 of zero, so that no rounding, fusing or regrouping can change a result.
#pragma once

#include <string_view>
#include <vector>

namespace baker::test::grammar {

using Patterns = std::vector<std::string_view>;

struct Type {
  char letter;
  std::string_view name;
  int frequency;  ///< Among variables, parameters and assignments.
  Patterns literals;
  Patterns expressions;
  Patterns places;          ///< Beside whole variables.
  Patterns updates;         ///< Statements, beside plain assignment.
  std::string_view digest;  ///< A uint that depends on all of a value, which stands for `{0}`.
};

// clang-format off
inline const std::vector<Type> types = {
  {'u', "uint", 10,
   {"0u", "1u", "2u", "3u", "4u", "7u", "8u", "31u", "255u", "1000u", "0x80000000u", "0xffffffffu", "0x9e3779b9u", "KNOB"},
   {"($u + $u)", "($u + `u)", "($u - $u)", "($u * $u)", "($u * `u)", "($u ^ $u)", "($u & $u)", "($u | $u)", "(~$u)",
    "($u << ($u & 31u))", "($u >> ($u & 31u))", "($u >> 3)", "($u / ($u | 1u))", "($u % ($u | 1u))", "($u / 7u)",
    "($u % 10u)", "($u / 16u)", "min($u, $u)", "max($u, $u)", "clamp($u, 3u, 900u)", "($b ? $u : $u)", "uint($b)",
    "uint($i)", "uint($l)", "uint($l >> 32)", "bitfieldReverse($u)", "bitfieldExtract($u, $i & 15, $i & 15)",
    "bitfieldInsert($u, $u, $i & 15, 5)", "$v.y", "$v[#4]", "$w.x", "$A[#4]", "$S.count", "(@u++)", "(@u += $u)",
    "atomicAdd(lanes[LANE].words[#8], $u)"},
   {"@v.x", "@v.w", "@v[#4]", "@w.y", "@A[#4]", "@A[#4]", "@S.count", "lanes[LANE].words[#8]", "lanes[LANE].words[#3]",
    "raw[LANE * LANE_WORDS + #8]", "raw[LANE * LANE_WORDS + 8u + #9]", "scratch[LANE][#4]",
    "lanes[LANE].item.items[#4]"},
   {"@u += $u;", "@u ^= $u;", "@u *= $u | 1u;", "--@u;", "@u = uaddCarry($u, $u, @u);", "@u = usubBorrow($u, $u, @u);",
    "umulExtended($u, $u, @u, @u);"},
   "{0}"},
  {'i', "int", 4,
   {"0", "1", "(-1)", "2", "(-8)", "5", "100", "0x7fffffff", "(-0x7fffffff - 1)"},
   {"($i + $i)", "($i - $i)", "($i * $i)", "(-$i)", "($i >> ($u & 31u))", "($i / 3)", "($i / -4)", "($i / (($i & 63) + 1))",
    "(($i & 0xffff) % 7)", "abs($i | 1)", "sign($i)", "min($i, $i)", "clamp($i, -9, 9)", "int($u)", "int($f)", "bitCount($u)",
    "findLSB($u)", "findMSB($u)", "findMSB($i)", "bitfieldExtract($i, 3, $i & 15)", "($b ? $i : $i)", "$T.level"},
   {"@S.bias", "@T.level"},
   {"@i -= $i;", "imulExtended($i, $i, @i, @i);"},
   "uint({0})"},
  {'b', "bool", 3,
   {"true", "false", "(KNOB > 4u)"},
   {"($u < $u)", "($u >= $u)", "(($u & 1u) == 0u)", "(($u & 6u) != 2u)", "(($u % 3u) == 1u)", "($u != $u)", "($i > $i)",
    "($i <= `i)", "($f < $f)", "($f == $f)", "($l < $l)", "($b && $b)", "($b || $b)", "($b && $b)", "($b || $b)",
    "($b ^^ $b)", "(!$b)", "($b ? $b : $b)", "any(lessThan($w, $w))", "all(notEqual($v, $v))", "($w == $w)", "($A != $A)"},
   {"@T.on"},
   {},
   "uint({0})"},
  {'f', "float", 2,
   {"0.0", "1.0", "(-1.0)", "2.0", "(-7.0)"},
   {"float($u & 15u)", "float($i >> 27)", "bounded($f + $f)", "bounded($f - $f)", "bounded($f * $f + $f)", "(-$f)", "abs($f)",
    "max($f, $f)", "floor($f * 0.25)", "step($f, $f)", "mix($f, $f, $b)", "bounded(dot($x, $x))", "$x[#4]"},
   {"@x.z", "@x[#4]", "@m[#2][#2]"},
   {},
   "uint(int({0}))"},
  {'l', "uint64_t", 1,
   {"0ul", "1ul", "0xfffffffful", "0x100000000ul", "0xfedcba9876543210ul"},
   {"uint64_t($u)", "uint64_t(int64_t($i))", "packUint2x32($w)", "($l + $l)", "($l - $l)", "($l * $l)", "($l ^ $l)",
    "($l << ($u & 63u))", "($l >> ($u & 63u))", "uint64_t(int64_t($l) >> ($u & 63u))", "max($l, $l)", "($b ? $l : $l)"},
   {},
   {"@l += $l;"},
   "digest(unpackUint2x32({0}).xyxy)"},
  {'w', "uvec2", 2,
   {"uvec2(`u, `u)"},
   {"uvec2($u, $u)", "$v.zx", "$v.ww", "$w.yx", "($w + $w)", "($w * $u)", "unpackUint2x32($l)"},
   {"@v.xy", "@v.wy", "@S.pair", "lanes[LANE].item.pair"},
   {"@w ^= $w;"},
   "digest({0}.xyxy)"},
  {'v', "uvec4", 4,
   {"uvec4(`u)", "uvec4(`u, `u, `u, `u)"},
   {"uvec4($u, $u, $u, $u)", "uvec4($w, $w)", "uvec4($u, $v.zyx)", "uvec4($u)", "$v.wzyx", "$v.yyxz", "($v + $v)", "($v * $u)",
    "($v & $v)", "($v >> 5u)", "($v / uvec4(1u, 3u, 8u, 641u))", "min($v, $v)", "mix($v, $v, lessThan($v, $v))",
    "($b ? $v : $v)", "uvec4(ivec4($x))"},
   {"lanes[LANE].vectors[#2]"},
   {"@v += $v;", "@v.zxy = $v.xxw;"},
   "digest({0})"},
  {'x', "vec4", 1,
   {"vec4(`f, `f, `f, `f)"},
   {"vec4($f, $f, $f, $f)", "vec4($v & 7u)", "$x.zwxx", "bounded($x * $f - $x)", "vec4($m)",
    "bounded(vec4($m * $x.xy, $x.zw * $m))"},
   {},
   {},
   "digest(uvec4(ivec4({0})))"},
  {'m', "mat2", 1,
   {"mat2(`f)", "mat2(`f, `f, `f, `f)"},
   {"mat2($x)", "transpose($m)", "mat2(bounded(vec4($m * $m)))", "mat2(bounded(vec4($m + outerProduct($x.xy, $x.wz))))"},
   {},
   {"@m[#2] = $x.yw;"},
   "digest(uvec4(ivec4(vec4({0}))))"},
  {'A', "uint[4]", 4,
   {"uint[4](`u, `u, `u, `u)"},
   // `trace` keeps ?: from being a specialization constant, which crashes Mesa for an array or a struct.
   {"uint[4]($u, $u, $u, $u)", "$S.items", "($b != (trace == 7u) ? $A : $A)"},
   {"@S.items"},
   {},
   "digest({0})"},
  {'S', "Item", 3,
   {"Item(`u, `i, `w, `A)"},
   {"Item($u, $i, $w, $A)", "$T.items[#2]", "($b != (trace == 7u) ? $S : $S)"},
   {"@T.items[#2]"},
   // The buffer's item is no place: glslang 12 writes invalid SPIR-V for ?: between structs of two layouts.
   {"@S = lanes[LANE].item;", "lanes[LANE].item = $S;", "@A = lanes[LANE].item.items;"},
   "digest({0})"},
  {'T', "Box", 1,
   {"Box(Item[2](`S, `S), `i, `b)"},
   {"Box(Item[2]($S, $S), $i, $b)"},
   {},
   {},
   "(digest({0}.items[0]) + 3u * digest({0}.items[1]) + uint({0}.level) + uint({0}.on))"},
};

/// A loop of at most four rounds. `{0}` is its counter, which the body reads and never writes, and `{1}` a hint.
struct Loop {
  char counter_type;
  std::string_view head;
  std::string_view tail = "}}";
};

inline const std::vector<Loop> loops = {
  {'i', "{1}for (int {0} = 0; {0} < 3; ++{0}) {{"},
  {'u', "{1}for (uint {0} = 0u; {0} < 4u; {0}++) {{"},
  {'i', "{1}for (int {0} = 2; {0} >= -1; {0} -= 2) {{"},
  {'u', "{1}for (uint {0} = 1u; {0} != 8u; {0} *= 2u) {{"},
  {'u', "{1}for (uint {0} = 0xfffffffeu; {0} != 1u; ++{0}) {{"},
  {'f', "{1}for (float {0} = -1.0; {0} <= 1.0; {0} += 1.0) {{"},
  {'i', "{1}for (int {0} = 5; {0} < 5; ++{0}) {{"},
  {'i', "{1}for (int {0} = 0; {0} < 1; ++{0}) {{"},
  {'u', "{1}for (uint {0} = 0u; {0} < (KNOB & 3u); ++{0}) {{"},
  {'u', "{1}for (uint {0} = 0u; {0} < ($u & 3u); ++{0}) {{"},
  {'u', "{1}for (uint {0} = $u & 3u; {0} < 4u; {0} += $b ? 1u : 2u) {{"},
  {'i', "{1}for (int {0} = 0; {0} < 3 && $b; ++{0}, @u += $u) {{"},
  {'u', "{1}for (uint {0} = 3u, other = 9u, old = 0u; {0} + other < 15u; old = {0}, {0} = other, other = old + 1u) {{"},
  {'u', "{{ uint {0} = 0u; {1}while ({0}++ < 2u) {{", "}} note({0}); }}"},
  {'u', "{{ uint {0} = 0u; {1}while ($b && ++{0} < 4u) {{", "}} note({0}); }}"},
  {'i', "{{ int {0} = 0; {1}do {{", "}} while (++{0} < 3); note(uint({0})); }}"},
  {'i', "{{ int {0} = 0; {1}do {{", "}} while (++{0} < 4 && $b); }}"},
  {'u', "{{ uint {0} = 0u; {1}for (;;) {{ if (++{0} > 3u) break;", "}} note({0}); }}"},
  {'u', "{{ uint {0} = $u; {1}while (true) {{ if (({0}++ & 3u) == 0u) break;", "}} note({0}); }}"},
  {'u', "{{ uint {0} = $u; do {{", "}} while (false); }}"},
  {'u', "{{ uint {0} = $u; do {{", "}} while (false); }}"},
};
// clang-format on

/// `raw` is a second view of the buffer. Each invocation keeps to its own lane of both, and of `scratch`.
inline constexpr std::string_view declarations = R"(
layout(constant_id = 0) const uint KNOB = 3u;
struct Item { uint count; int bias; uvec2 pair; uint items[4]; };
struct Box { Item items[2]; int level; bool on; };
struct Lane { uint words[8]; uvec4 vectors[2]; Item item; uint trace; };
layout(binding = 0) buffer Lanes { Lane lanes[]; };
layout(binding = 1) buffer Raw { uint raw[]; };
SHARED uint scratch[LANES][4];
uint trace = 0u;
void note(uint value) { trace = trace * 31u + value + 1u; }
float bounded(float value) { return clamp(value, -64.0, 64.0); }
vec4 bounded(vec4 value) { return clamp(value, -64.0, 64.0); }
uint digest(uvec4 v) { return v.x + 3u * v.y + 5u * v.z + 7u * v.w; }
uint digest(uint[4] a) { return a[0] + 3u * a[1] + 5u * a[2] + 7u * a[3]; }
uint digest(Item s) { return s.count + 9u * uint(s.bias) + 11u * s.pair.x + 13u * s.pair.y + digest(s.items); }
)";

}  // namespace baker::test::grammar
