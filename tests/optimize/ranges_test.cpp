// Folds that follow from value ranges and known bits.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "tests/harness/compute.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/spirv.hpp"
#include "tests/optimize/optimized.hpp"

using namespace baker;
using namespace baker::test;

namespace {

bool is_decided(const std::string& condition) {
  const Optimized shader = compute(
      "void main() { int i = data[0]; uint u = uint(data[1]); float x = real[2];\n"
      "if (" +
      condition + ") data[8] = 1; }");
  return shader.count("OpBranchConditional") == 0;
}

/// An expression over `a` and `b`, whose constants lie at the edges of ranges.
std::string random_integer(std::mt19937_64& random, int depth) {
  constexpr const char* constants[] = {"0u",    "1u",          "7u",          "8u",          "255u",
                                       "0xF0u", "0x7FFFFFFFu", "0x80000000u", "0xFFFFFFF8u", "0xFFFFFFFFu"};
  constexpr const char* forms[] = {"({0} & {2})",
                                   "({0} | {2})",
                                   "({0} ^ {1})",
                                   "({0} + {1})",
                                   "({0} + {2})",
                                   "({0} - {1})",
                                   "({2} - {0})",
                                   "({0} * {2})",
                                   "({0} * {1})",
                                   "({0} >> 28)",
                                   "({0} << 29)",
                                   "({0} << 3)",
                                   "uint(int({0}) >> 27)",
                                   "({0} % ({2} | 1u))",
                                   "({0} / ({2} | 1u))",
                                   "min({0}, {2})",
                                   "max({0}, {2})",
                                   "uint(min(int({0}), int({2})))",
                                   "uint(max(int({0}), int({2})))",
                                   "clamp({0}, 7u, 255u)",
                                   "uint(clamp(int({0}), -8, 7))",
                                   "bitfieldExtract({0}, 2, 3)",
                                   "uint(bitCount({0}))",
                                   "(a < b ? {0} : {2})",
                                   "uint({0} < {2})",
                                   "uint({0} >= {2})",
                                   "uint({0} == {2})",
                                   "uint(int({0}) <= int({2}))",
                                   "uint(int({0}) > int({2}))",
                                   "uint(float(int({0}) >> 20) < 7.0)"};
  if (depth == 0) return random() % 2 == 0 ? "a" : "b";
  const char* form = forms[random() % std::size(forms)];
  const std::string first = random_integer(random, depth - 1);
  const std::string second = random_integer(random, depth - 1);
  return fmt::format(fmt::runtime(form), first, second, constants[random() % std::size(constants)]);
}

}  // namespace

TEST_CASE("ranges: a comparison is decided only if it holds for every input, NaN included") {
  for (const char* condition :
       {"clamp(x, 1.0, 2.0) < 0.5", "abs(x) < 0.0", "x * x < -1.0", "max(x, 3.0) <= 2.0",
        "float(u & 15u) < 16.0", "(u >> 28) < 16u", "clamp(i, -4, 4) + 1 > 5", "(u << 2) == 6u",
        "u % 10u >= 10u", "(i > 0 ? 3 : 5) == 4"}) {
    CAPTURE(condition);
    CHECK(is_decided(condition));
  }
  // In the last but two, a NaN may make the inner result 5.
  for (const char* condition :
       {"clamp(x, 1.0, 2.0) > 0.5", "abs(x) >= 0.0", "clamp(x, 1.0, 2.0) < 1.5", "(u >> 28) < 15u",
        "min(clamp(x, 0.0, 1.0), 5.0) > 2.0", "max(i, 0) + 1 > 0", "float(u) < 4294967296.0"}) {
    CAPTURE(condition);
    CHECK_FALSE(is_decided(condition));
  }
}

TEST_CASE("ranges: a mask, a remainder or a clamp that changes nothing is dropped") {
  const Optimized shader = compute(R"(void main() {
    const uint small = min(uint(data[0]), 12u);
    data[8] = int((small & 15u) + small % 13u + min(small + 3u, 15u)) + clamp(int(small), -1, 12);
  })");
  CHECK(shader.count("OpBitwiseAnd") + shader.count("OpUMod") + shader.count("SClamp") == 0);
  CHECK(shader.count("UMin") == 1);
  CHECK(shader.computes_the_same());
}

TEST_CASE("ranges: random expressions keep their values at the edges") {
  constexpr uint32_t edges[] = {0, 1, 7, 8, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  constexpr size_t pairs = std::size(edges) * std::size(edges);
  constexpr size_t expressions = 64;
  Words input(pairs * expressions);
  for (size_t at = 0; at < pairs; ++at) {
    input[at * expressions] = edges[at % std::size(edges)];
    input[at * expressions + 1] = edges[at / std::size(edges)];
  }
  for (const uint64_t seed : seeds(16)) {
    std::mt19937_64 random(seed);
    std::string source = fmt::format(
        "#version 450\nlayout(local_size_x = {}) in;\nlayout(binding = 0) buffer B {{ uint data[]; }};\n"
        "void main() {{\nuint at = gl_LocalInvocationID.x * {}, a = data[at], b = data[at + 1];\n",
        pairs, expressions);
    for (size_t at = 0; at < expressions; ++at)
      source += fmt::format("data[at + {}] = {};\n", at, random_integer(random, 4));
    const Words plain = compile_glsl(source + "}\n");
    CAPTURE(seed);
    CHECK((run_compute(Optimized(plain, {}).words, input) == run_compute(plain, input)));
  }
}
