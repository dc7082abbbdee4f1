// Permutations that compute an invariant position by the same expression keep the same operations.
#include <catch2/catch.hpp>
#include <map>

#include "tests/harness/spirv.hpp"
#include "tests/optimize/optimized.hpp"

using namespace baker;
using namespace baker::test;

namespace {

/// `more` has no float arithmetic of its own, so any that differs is the position's.
std::map<std::string, size_t> operations(const std::string& qualifier, const std::string& more,
                                         bool fast_math) {
  const Optimized shader(compile_glsl(R"(#version 450
    layout(binding = 0) uniform Frame { mat4 projection; mat4 view; mat4 joints[3]; int count; };
    layout(location = 0) in vec4 position;
    layout(location = 0) out mat4 extra;
    layout(location = 4) out int padding;
    )" + qualifier + R"(
    vec4 lifted(vec4 point) { return (point + 1.0 + 2.0) / 4.0 * 1.0; }
    void main() {
      vec4 point = lifted(position);
      for (int i = 0; i < 3; ++i) point = joints[i] * point;
      const mat4 both = projection * view;
      gl_Position = both * point;
      )" + more + "}",
                                      Stage::vert),
                         {.fast_math = fast_math});
  std::map<std::string, size_t> counts;
  for (const char* op :
       {"OpFAdd", "OpFDiv", "OpVectorTimesScalar", "OpMatrixTimesMatrix", "OpMatrixTimesVector"})
    counts[op] = shader.count(op);
  return counts;
}

}  // namespace

TEST_CASE("invariance: the operations of an invariant position stay as they were written") {
  const std::map<std::string, size_t> written{{"OpFAdd", 2},
                                              {"OpFDiv", 1},
                                              {"OpVectorTimesScalar", 1},
                                              {"OpMatrixTimesMatrix", 1},
                                              {"OpMatrixTimesVector", 2}};
  const bool fast_math = GENERATE(false, true);
  for (const char* more :
       {"", "extra = both;", "int sum = 0; for (int i = 0; i < 4; ++i) sum += count >> i; padding = sum;"}) {
    CAPTURE(fast_math, more);
    CHECK(operations("invariant gl_Position;", more, fast_math) == written);
    CHECK(operations("", more, fast_math) != written);
  }
}
