// The passes over calls, branches and loops.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "tests/optimize/optimized.hpp"

using namespace baker;
using namespace baker::test;

TEST_CASE("inlining: guard clauses need no flag and no wrapper") {
  const Optimized shader = compute(R"(
    int sign_of(int x) { if (x < 3) return -1; if (x > 3) return 1; return 0; }
    void main() { data[8] = sign_of(data[0]) + 3 * sign_of(data[1]); })");
  CHECK(shader.count("OpLabel") == 1);
  CHECK(shader.computes_the_same());
}

TEST_CASE("inlining: a return leaves a switch in two loops") {
  const Optimized shader = compute(R"(
    int find(inout int steps) {
      for (int i = 0; i < data[0]; ++i)
        for (int j = 0; j < data[1]; ++j)
          switch (data[i + j]) { case 3: return i * 8 + j; case 1: continue; default: ++steps; }
      return -1;
    }
    void main() { int steps = 0; data[20] = find(steps); data[21] = find(steps) + steps; })");
  CHECK(shader.count("OpFunction") == 1);
  CHECK(shader.computes_the_same());
}

TEST_CASE("inlining: a discard is kept out of a continue construct") {
  const Optimized shader = fragment(R"(
    int next(int i) { if (uv.x > i) discard; return i + 1; }
    void main() { for (int i = next(0); i < mode; i = next(i)) color += tint; })");
  CHECK(shader.count("OpFunctionCall") == 1);
  CHECK(shader.count("OpKill") == 2);
}

TEST_CASE("inlining: a long chain of early returns is cut before it nests deeply") {
  std::string code = "int f0(int x) { return x; }\n";
  for (int at = 1; at <= 120; ++at)
    code += fmt::format("int f{0}(int x) {{ if (x > {0} + data[1]) return x; return f{1}(x + 3) * 5; }}\n",
                        at, at - 1);
  const Optimized shader = compute(code + "void main() { data[9] = f120(data[0]); }");
  CHECK(shader.count("OpFunction") == 3);
  CHECK(shader.computes_the_same());
}

TEST_CASE("size: a large function that is called often stays a function, and loops stay loops") {
  const std::string_view code = R"(
    int mix_bits(int x) {
      for (int i = 0; i < 4; ++i) x = (x ^ data[i]) * 31 + (x >> 3) - (x & data[i + 4]) + (x | i) * (x - 7);
      return x * x + (x >> 7) * (x ^ 99) - (x << 2) * (x | 5);
    }
    void main() { data[9] = mix_bits(mix_bits(data[0]) + mix_bits(data[1])) - mix_bits(data[2]); })";
  const Optimized small = compute(code, {.optimize = Optimize::size});
  CHECK(small.count("OpLoopMerge") == 1);
  CHECK(small.words.size() * 2 < compute(code).words.size());
  CHECK(small.computes_the_same());
}

TEST_CASE("unrolling: hints and budgets decide") {
  const auto loops = [](const std::string& head) {
    const Optimized shader = compute("void main() {" + head + " data[i & 31] += data[(i + 1) & 31] * i; }");
    CHECK(shader.computes_the_same());
    return shader.count("OpLoopMerge");
  };
  CHECK(loops("for (int i = 0; i < 4; ++i)") == 0);
  CHECK(loops("[[dont_unroll]] for (int i = 0; i < 4; ++i)") == 1);
  CHECK(loops("for (int i = 0; i < 60; ++i)") == 1);
  CHECK(loops("[[unroll]] for (int i = 0; i < 60; ++i)") == 0);
}

TEST_CASE("unrolling: a hint that cannot be followed is left for the driver") {
  CHECK(compute("void main() { [[unroll]] for (int i = 0; i < data[0]; ++i) data[i + 1] = i; }")
            .count("Unroll") == 1);
}

TEST_CASE("unrolling: breaks, continues, phis that swap, and values used afterwards") {
  const Optimized shader = compute(R"(void main() {
    int a = 1, b = 2, i = 0;
    [[unroll]] for (; i < 5; ++i) {
      int old = a; a = b; b = old;
      if (data[i] == 3) continue;
      if (data[i] == 4) break;
      a += data[i];
    }
    data[8] = a; data[9] = b; data[10] = i;
  })");
  CHECK(shader.count("OpSLessThan") == 0);
  CHECK(shader.computes_the_same());
}

TEST_CASE("selects: only cheap arms that are safe to run are flattened, and hints are honoured") {
  const auto branches = [](const std::string& choice) {
    return compute("void main() { int a = data[0], b = data[1];" + choice + "data[2] = a; }")
        .count("OpBranchConditional");
  };
  const std::string long_arm = "if (b != 0) a = ((((a * b + 1) * b + 2) * b + 3) * b + 4) * b + 5;";
  CHECK(branches("if (b != 0) a += b; else a *= 3;") == 0);
  CHECK(branches("[[dont_flatten]] if (b != 0) a += b;") == 1);
  CHECK(branches(long_arm) == 1);
  CHECK(branches("[[flatten]]" + long_arm) == 0);
  CHECK(branches("[[flatten]] if (b != 0) a /= b;") == 1);
  CHECK(branches("[[flatten]] if (b < 64) a = data[b];") == 1);
}

TEST_CASE("control flow: constant branches and switches leave one block") {
  const Optimized shader = compute(R"(void main() {
    int way = 2;
    switch (way) { case 1: data[0] = 1; case 2: data[1] = 2; case 3: data[2] = 3; break; default: data[3] = 4; }
    do { if (way > 5) data[4] = 5; } while (way < 0);
  })");
  CHECK(shader.count("OpLabel") == 1);
  CHECK(shader.computes_the_same());
}
