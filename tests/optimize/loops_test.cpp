// Which loops are unrolled or unswitched, and which branches are merged.
#include <catch2/catch.hpp>

#include "tests/optimize/optimized.hpp"

using namespace baker;
using namespace baker::test;

namespace {

Optimized checked(const std::string& body) {
  Optimized shader = compute("layout(constant_id = 0) const bool across = true;\nvoid main() {" + body + "}");
  INFO(shader.text);
  CHECK(shader.computes_the_same());
  return shader;
}

size_t loops_in(const std::string& body) { return checked(body).count("OpLoopMerge"); }

}  // namespace

TEST_CASE("unrolling: a loop stays unless its copies gain something") {
  const std::string work = "{ x = x * x + (x >> 3) + (x ^ 77); } data[0] = x;";
  CHECK(loops_in("int x = data[0]; for (int i = 0; i < 6; ++i)" + work) == 1);
  CHECK(loops_in("int x = data[0]; for (int i = 0; i < 2; ++i)" + work) == 0);
  CHECK(loops_in("int x = data[0]; for (int i = 0; i < 6; ++i) if (i % 3 == 1) data[x & 7] = x; else" +
                 work) == 0);
}

TEST_CASE("unrolling: a loop around a dynamic one stays, and so does its hint") {
  const Optimized shader = checked(R"(
    [[unroll]] for (int i = 0; i < 4; ++i)
      for (int j = 0; j < data[0]; ++j) data[8 + i] += j * data[j & 7];)");
  CHECK(shader.count("OpLoopMerge") == 2);
  CHECK(shader.count("Unroll") == 1);
}

TEST_CASE("unrolling: a nest that fills a local array is unrolled whole or not at all") {
  const auto nest = [](const std::string& side) {
    return checked("const int side = " + side + R"(; int values[side * side]; int count = 0; int x = data[0];
      for (int i = 0; i < side; ++i)
        for (int j = 0; j < side; ++j) values[count++] = x = x * x + (x >> j) + (x ^ 5);
      data[9] = values[0] + values[side] + values[side * side - 1];)");
  };
  CHECK(nest("3").count("OpLoopMerge") == 0);
  CHECK(nest("3").count("Function") == 0);
  CHECK(nest("8").count("OpLoopMerge") == 2);
}

TEST_CASE("unrolling: a hint that would explode the code is left for the driver") {
  const Optimized shader = checked(R"(
    [[unroll]] for (int i = 0; i < 30; ++i)
      [[unroll]] for (int j = 0; j < 30; ++j) data[j + 1] += data[0] * i + data[j];)");
  CHECK(shader.count("OpLoopMerge") == 1);
  CHECK(shader.count("Unroll") == 1);
}

TEST_CASE("unrolling: a hinted loop that a break may end is unrolled only if it is small") {
  const std::string body = "{ if (i == data[0]) break; data[i + 8] += data[i + 1] * data[i + 2]; }";
  CHECK(checked("[[unroll]] for (int i = 0; i < 3; ++i)" + body).count("Unroll") == 0);
  CHECK(checked("[[unroll]] for (int i = 0; i < 12; ++i)" + body).count("Unroll") == 1);
}

TEST_CASE("unswitching: a branch on a specialization constant is made once") {
  const Optimized shader = checked(R"(
    for (int i = 1; i < 5; ++i) { if (across) data[i] += data[i + 1]; else data[i + 8] -= data[0]; })");
  CHECK(shader.count("OpSelectionMerge") == 1);
  CHECK(shader.has_before("OpSelectionMerge", "OpStore"));
}

TEST_CASE("unswitching: an invariant branch leaves its loop, with the values that are used afterwards") {
  const Optimized shader = checked(R"(
    const bool adds = data[1] > 2; const int count = data[0]; int last = 7; int i = 0;
    for (; i < count; ++i) { if (adds) data[8 + (i & 7)] += last; else last = data[i & 7]; }
    data[20] = last + i;)");
  CHECK(shader.count("OpLoopMerge") == 2);
  CHECK(shader.has_before("OpSelectionMerge", "OpLoopMerge"));
}

TEST_CASE("unswitching: invocations that sample together stay in one loop") {
  const auto loops_with = [](const std::string& condition) {
    return fragment("layout(constant_id = 0) const bool across = true;\nvoid main() { const bool adds = " +
                    condition + R"(; const int count = mode;
      for (int i = 0; i < count; ++i) { vec4 texel = texture(image, uv); if (adds) color += texel; else color.x = 1.0; } })");
  };
  CHECK(loops_with("uv.x > 0.5").count("OpLoopMerge") == 1);
  CHECK(loops_with("across").count("OpLoopMerge") == 2);
}

TEST_CASE("loads: one after a loop is not replaced by the same one within it") {
  const Optimized shader = checked("int i = 0; while (data[i] < 3 && i < 7) ++i; data[20] = data[i];");
  CHECK(shader.count("OpLoad") == 2);
}

TEST_CASE("branches: tests of one condition that follow each other become one") {
  const Optimized shader = checked(R"(
    const bool big = data[0] > 2; int x = data[1];
    if (big) { data[8] = x; x = data[2]; } else data[9] = 1;
    x += 3;
    if (!big) x = data[x & 7]; else data[10] = x;
    if (big) { data[11] = x; if (big) data[12] = 5; else data[13] = 6; }
    data[14] = x;)");
  CHECK(shader.count("OpBranchConditional") == 1);
}

TEST_CASE("branches: a derivative between two equal tests keeps them apart") {
  const Optimized shader = fragment(R"(void main() {
    const bool left = uv.x < 0.5; vec2 at = uv;
    if (left) at = textureLod(image, uv, 0.0).xy;
    const vec2 slope = dFdx(at);
    if (left) color = textureLod(image, slope, 0.0);
  })");
  CHECK(shader.count("OpBranchConditional") == 2);
}
