// Translated shaders must give what their SPIR-V gives: GLSL and GLSL ES on llvmpipe, and HLSL on lavapipe
// after glslc has compiled it again.
#include <fmt/ranges.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <numeric>

#include "tests/backends/comparison.hpp"
#include "tests/backends/partners.hpp"
#include "tests/harness/compute.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/spirv.hpp"
#include "tests/random/generator.hpp"

namespace baker::test {
namespace {

struct BakedCopy : Scratch {
  explicit BakedCopy(const char* folder) {
    std::filesystem::copy(source_path(folder), path(), std::filesystem::copy_options::recursive);
  }

  std::map<std::string, Tally> compare(size_t samples) const {
    const Outcome baked = baker({"bake", "--strict", "--reflection", "-o", "out"});
    INFO(baked.err);
    REQUIRE(baked.status == 0);
    std::map<std::string, Tally> tallies = compare_backends(path("baker.yaml"), path("out"), samples);
    for (const auto& [backend, tally] : tallies) {
      CAPTURE(backend);
      CHECK(tally.failures == std::vector<std::string>());
    }
    return tallies;
  }
};

TEST_CASE("backends: the example gives the same pixels and buffers through every API") {
  const BakedCopy example("examples");
  example.write("baker.yaml", example.read("baker.yaml") + R"(
groups:
  sky: [fullscreen.vert, sky.frag]
backends:
  vulkan: {format: spirv}
  metal: {format: msl, platform: ios}
  webgl: {format: essl, skip: ["*.comp"], only: "PRECISION == f32 && !TILED_LIGHTS && !INSTANCED && JOINTS_PER_VERTEX == 0 && !AUTO_EXPOSURE"}
  android: {format: essl, version: 310, only: "PRECISION == f32"}
  desktop: {format: glsl, version: 430, only: "PRECISION == f32"}
  d3d11: {format: hlsl, only: "PRECISION == f32"}
)");
  std::map<std::string, Tally> tallies = example.compare(3);
  CHECK(tallies["metal"].missing == 0);
  CHECK(tallies["webgl"].same >= 12);
  for (const char* backend : {"android", "desktop", "d3d11"}) CHECK(tallies[backend].same >= 20);
}

TEST_CASE("backends: each kind of resource and varying gives the same results through every API") {
  const BakedCopy shaders("tests/backends/shaders");
  for (const auto& [backend, tally] : shaders.compare(8)) {
    CAPTURE(backend);
    CHECK(tally.same >= 5);
    CHECK(tally.blank + tally.not_run + tally.missing ==
          (backend == "webgl" || backend == "apple_gl" ? 1 : 0));
  }
}

/// The GLSL goes back through glslang, since the llvmpipe of Debian 12 has bugs of its own in such programs.
/// Returns what goes wrong, with that GLSL. A program that glslang cannot compile has no failure.
std::string failure_as_glsl(const RandomProgram& program) {
  std::optional<BakedStage> spirv;
  std::string glsl;
  try {
    spirv = bake_glsl(program.text(), Stage::comp);
    glsl = translated(*spirv, "glsl", "450").code;
    const bool is_same =
        run_compute(compile_glsl(glsl), program.input) == run_compute(words_of(spirv->code), program.input);
    return is_same ? "" : glsl + "computes something else";
  } catch (const std::exception& error) {
    return spirv ? glsl + error.what() : "";
  }
}

TEST_CASE("backends: random programs compute the same as GLSL") {
  for (const uint64_t seed : seeds(12)) {
    if (failure_as_glsl(random_program(seed)).empty()) continue;
    const RandomProgram smallest = reduce(
        random_program(seed), [](const RandomProgram& each) { return !failure_as_glsl(each).empty(); });
    FAIL_CHECK("seed " << seed << ":\n" << smallest.text() << failure_as_glsl(smallest));
  }
  SUCCEED();
}

TEST_CASE("backends: the switches that SPIRV-Cross gets wrong by itself compute the same as GLSL") {
  const std::string body = GENERATE(
      "switch (int(data[1])) { default: if (data[at] % 3u == 0u) continue; sum += 7u; } sum = 2u * sum + 1u;",
      "uint next; switch (int(data[at] & 1u)) { case 0: next = sum * data[at] + 1u; break; default: "
      "continue; }"
      "sum = next * next + next;");
  const BakedStage spirv = bake_glsl(
      "#version 450\nlayout(binding = 0) buffer Data { uint data[]; };\nvoid main() {\n  uint sum = 1u;\n"
      "  for (uint at = 0u; at < data[9]; ++at) { " +
          body + " }\n  data[0] = sum;\n}\n",
      Stage::comp);
  Words input(256);
  std::iota(input.begin(), input.end(), 0u);
  const std::string glsl = translated(spirv, "glsl", "450").code;
  INFO(glsl);
  CHECK(run_compute(compile_glsl(glsl), input) == run_compute(words_of(spirv.code), input));
}

// docs/testing.md says how to run this on other projects.
TEST_CASE("backends: a collection gives the same results through every API", "[.collection]") {
  const char* folder = std::getenv("BAKER_TEST_COLLECTION");
  REQUIRE(folder != nullptr);
  const char* samples = std::getenv("BAKER_TEST_COUNT");
  const std::string root = folder;
  for (const auto& [backend, tally] :
       compare_backends(root + "/baker.yaml", root + "/out", samples != nullptr ? std::stoul(samples) : 8)) {
    fmt::print("{}: {} same, {} blank, {} not run, {} not baked, {} failed\n", backend, tally.same,
               tally.blank, tally.not_run, tally.missing, tally.failures.size());
    for (const std::string& each : tally.failures) fmt::print("  {}\n", each);
    CHECK(tally.failures.empty());
  }
}

}  // namespace
}  // namespace baker::test
