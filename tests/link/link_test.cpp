// What linking drops and keeps, and how bakes follow a partner.
#include <catch2/catch.hpp>

#include "compiler/reflect/reflection_json.hpp"
#include "tests/link/water.hpp"

namespace baker::test {
namespace {

/// The names of a permutation's inputs or outputs, as "uv foam".
std::string varyings(const Project& project, const std::string& permutation,
                     std::vector<Reflection::Field> Reflection::* list = &Reflection::outputs) {
  const Baked baked = project.bake({"--reflection", "--strict"});
  INFO(baked.err);
  REQUIRE(baked.status == 0);
  CHECK_FALSE(baked.err.contains("in the group"));
  const Reflection reflection = parse_reflection(project.read("out/" + permutation + ".json")).value();
  std::string names;
  for (const Reflection::Field& each : reflection.*list) names += (names.empty() ? "" : " ") + each.name;
  return names;
}

TEST_CASE("linking: unread outputs go with the work behind them, and constants move forward") {
  const Water water;
  water.edit("baker.yaml", "vulkan1.2", GENERATE("vulkan1.0", "vulkan1.2", "vulkan1.2\ndebug: true"));
  CHECK(varyings(water, "water.vert/0") == "uv");
  CHECK(varyings(water, "water.vert/1") == "uv foam");
  CHECK(varyings(water, "water.frag/2", &Reflection::inputs) == "uv");
  CHECK(varyings(water, "water.frag/3", &Reflection::inputs) == "uv foam");
  CHECK(json_at(water.read("out/water.vert/1.json"), "/descriptors") == "[]");
  CHECK(json_at(water.read("out/water.vert/1.json"), "/outputs/1/location") == "1");
  CHECK(water.read("out/water.vert/1.spv").contains("foam") == water.read("baker.yaml").contains("debug"));
  CHECK(water.baker({"check"}).err == "");
}

TEST_CASE("linking: a stage fits every partner that it pairs with") {
  const Water water;
  SECTION("an axis that only the next stage has") {
    water.edit("water.frag", "#if FOAM", "#if DEEP");
    CHECK(varyings(water, "water.vert/0") == "uv foam");
  }
  SECTION("a constant that differs between partners") {
    water.edit("baker.yaml", "{FOAM: bool}", "{FOAM: bool, DUSK: bool}");
    water.edit("water.vert", "vec3(0.25,", "vec3(DUSK * FOAM,");
    CHECK(varyings(water, "water.frag/0", &Reflection::inputs) == "uv");
    CHECK(varyings(water, "water.frag/1", &Reflection::inputs) == "uv foam tint");
  }
  SECTION("a shared axis that is at its default because its `when` is false") {
    water.edit("baker.yaml", "{FOAM: bool, DEEP: bool}", "{FOAM: {values: bool, when: DEEP}, DEEP: bool}");
    water.edit("water.frag", "#if FOAM", "#if !DEEP");
    CHECK(varyings(water, "water.vert/1") == "uv foam");
  }
  SECTION("a partner in a group that is not linked") {
    water.edit("baker.yaml",
               "groups:", "  spray.frag: spray.frag\ngroups:\n  spray: [water.vert, spray.frag]");
    water.write("spray.frag",
                "#version 450\nlayout(location = 2) in vec4 spray;\nlayout(location = 0) out vec4 colour;\n"
                "void main() { colour = spray; }\n");
    CHECK(varyings(water, "water.vert/0") == "uv spray");
  }
  SECTION("a partner that is not optimized") {
    water.edit("baker.yaml", "water.frag: {", "water.frag: {optimize: none, ");
    CHECK(varyings(water, "water.vert/0") == "uv foam spray tint");
  }
}

TEST_CASE("linking: invariant, captured and per-sample varyings stay") {
  const Water water;
  water.edit("water.vert", "(location = 1) out", "(location = 1) invariant out");
  water.edit("water.vert", "(location = 2)", "(location = 2, xfb_buffer = 0, xfb_offset = 0)");
  water.edit("water.frag", "in vec3 tint", "sample in vec3 tint");
  CHECK(varyings(water, "water.vert/0") == "uv foam spray tint");
}

TEST_CASE(
    "linking: what the last stage never reads is dropped all the way back, from blocks and arrays too") {
  const Water water;
  water.write("baker.yaml",
              "target: vulkan1.2\nshaders: {a.vert: a.vert, a.tesc: a.tesc, a.tese: a.tese, a.frag: a.frag}\n"
              "groups: {a: {stages: [a.vert, a.tesc, a.tese, a.frag], link: true}}\n");
  water.write("a.vert", R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out Lost { vec4 first; mat2 second; } lost;
layout(location = 3) out vec4 kept[2];
void main() { lost.first = kept[0] = kept[1] = position; lost.second = mat2(position); })");
  water.write("a.tesc", R"(#version 450
layout(vertices = 3) out;
layout(location = 0) in Lost { vec4 first; mat2 second; } lost[];
layout(location = 3) in vec4 kept[][2];
layout(location = 0) out vec4 passed[];
layout(location = 1) out vec4 shared_by_all[];
layout(location = 2) patch out vec4 wanted;
void main() {
  passed[gl_InvocationID] = lost[gl_InvocationID].first;
  shared_by_all[gl_InvocationID] = kept[gl_InvocationID][1];
  barrier();
  wanted = shared_by_all[2];
})");
  water.write("a.tese", R"(#version 450
layout(triangles) in;
layout(location = 0) in vec4 passed[];
layout(location = 2) patch in vec4 wanted;
layout(location = 0) out vec4 unread;
void main() { unread = passed[1]; gl_Position = wanted; })");
  water.write("a.frag", "#version 450\nlayout(location = 0) in vec4 unread;\nvoid main() {}\n");
  CHECK(varyings(water, "a.tese/0") == "");
  CHECK(varyings(water, "a.tesc/0") == "shared_by_all wanted");
  CHECK(varyings(water, "a.vert/0") == "kept");
}

TEST_CASE("linking: a partner's edit is an input, and each way of baking gives the same bytes") {
  const Water water;
  CHECK(water.bake().compiled == 5);
  water.edit("water.frag", "colour += foam;", "colour += spray;");
  CHECK(water.bake({"water.frag"}).permutations == 6);
  CHECK(water.files() == water.fresh_files());
  const std::string explained = water.baker({"explain", "water.vert", "FOAM=1"}).out;
  INFO(explained);
  CHECK(explained.contains("Last bake: linked again, as a partner had changed\n  because water.frag"));
  CHECK(explained.contains("To reproduce the compile, before linking"));
  CHECK(water.bake().compiled == 0);

  water.edit("water.vert", "vec3(0.25,", "vec3(0.75,");
  CHECK(water.bake().written == 4);
  CHECK(water.files() == water.fresh_files());
  CHECK(water.bake({"--shard", "1/3", "--no-cache"}, "shard").status == 0);
  CHECK(water.files("shard") == water.files());
}

TEST_CASE("linking: a stage fails with a partner that it needs, and recovers with it") {
  const Water water;
  water.edit("water.frag", "colour += foam;", "wrong;");
  const Baked broken = water.bake();
  CHECK(broken.failed == 3);
  CHECK(
      broken.err.contains("error: cannot link with water.frag, which has failed\n"
                          "  in 1 of 2 permutations of water.vert, with FOAM=1\n"));
  water.edit("water.frag", "wrong;", "");
  CHECK(water.bake().status == 0);
  CHECK(water.files() == water.fresh_files());
}

TEST_CASE("linking: packed Direct3D varyings all stay, since their registers follow from their order") {
  const Water water;
  water.write("baker.yaml",
              water.read("baker.yaml") +
                  "backends: {padded: {format: hlsl}, packed: {format: hlsl, d3d_pad_varyings: false}}\n");
  REQUIRE(water.bake().status == 0);
  CHECK_FALSE(water.read("out/padded/water.vert/0.hlsl").contains("exp("));
  for (const char* file : {"out/packed/water.vert/0.hlsl", "out/packed/water.frag/0.hlsl"}) {
    for (const char* semantic : {"TEXCOORD1", "TEXCOORD2", "TEXCOORD3"})
      CHECK(water.read(file).contains(semantic));
  }
}

TEST_CASE("linking: a mismatch is still the group's error") {
  const Water water;
  water.edit("water.frag", "in vec3 tint", "flat in ivec3 tint");
  CHECK(
      water.bake().err.contains("error: in the group water, the frag stage reads ivec3 tint at location 3"));
}

TEST_CASE("linking: it comes before a translation, and the report shows what it saves") {
  const Water water;
  const std::string report = water.baker({"report", "--json"}).out;
  for (const char* shader : {"/shaders/0/linking/", "/shaders/1/linking/"}) {
    CHECK(std::stoi(json_at(report, shader + std::string("bytes"))) <
          std::stoi(json_at(report, shader + std::string("unlinked_bytes"))));
  }
  CHECK(water.baker({"report"}).out.contains("linking saves"));

  water.write("baker.yaml", water.read("baker.yaml") + "backends: {web: {format: essl}}\n");
  REQUIRE(water.bake().status == 0);
  CHECK(water.read("out/web/water.vert/1.glsl").contains("varying_1"));
  CHECK_FALSE(water.read("out/web/water.vert/0.glsl").contains("varying_1"));
}

}  // namespace
}  // namespace baker::test
