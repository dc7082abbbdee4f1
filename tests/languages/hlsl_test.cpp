// HLSL through the glslang inside, and finished SPIR-V, as sources of a manifest.
#include <catch2/catch.hpp>
#include <numeric>

#include "tests/harness/compute.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker::test;

namespace {

std::string assembly_of(const Project& project, const std::string& path) {
  CHECK(validation_errors(words_of(project.read(path))).empty());
  return disassemble(words_of(project.read(path)));
}

}  // namespace

TEST_CASE("hlsl: one file gives two entry points, with shifted registers") {
  const Project project;
  project.write("baker.yaml", R"(target: vulkan1.2
include_dirs: [lib]
register_shifts: {t: 100, s: 200}
shaders:
  vs: {source: mesh.hlsl, stage: vert, entry: Place, invert_y: true}
  ps: {source: mesh.hlsl, stage: frag, entry: Shade, register_shifts: {b: 10, u: 300}, permutations: {LIT: bool, IDLE: bool}}
)");
  project.write("lib/scene.hlsli",
                "#pragma once\ncbuffer Scene : register(b1) { float4 tint; };\n#define __MY_SCALE 2");
  project.write("mesh.hlsl", R"(#include "scene.hlsli"
#include "scene.hlsli"
Texture2D albedo : register(t2, space1);
SamplerState trilinear : register(s3);
RWStructuredBuffer<uint> counts : register(u4);
float4 Place(float4 position : POSITION) : SV_Position { return position; }
float4 Shade(float2 uv : TEXCOORD0) : SV_Target {
#if LIT
  counts[0] = __MY_SCALE;
#endif
  return albedo.Sample(trilinear, uv) * tint;
})");
  const Baked baked = project.bake({"--strict"});
  INFO(baked.err);
  CHECK(baked.status == 0);
  CHECK(baked.compiled == 3);
  CHECK(assembly_of(project, "out/vs/0.spv").contains("\"Place\""));
  CHECK(assembly_of(project, "out/vs/0.spv").contains("OpFNegate"));
  for (const char* part :
       {"\"Shade\"", "Binding 11\n", "Binding 102\n", "DescriptorSet 1\n", "Binding 203\n", "Binding 304\n"})
    CHECK(assembly_of(project, "out/ps/1.spv").contains(part));

  project.edit("mesh.hlsl", "Texture2D", "// A comment.\nTexture2D");
  CHECK(project.bake().compiled == 0);
  project.edit("lib/scene.hlsli", "tint;", "tint; wrong");
  CHECK(project.bake().err.contains("lib/scene.hlsli"));
}

TEST_CASE("hlsl: a missing entry point is an error, not an empty shader") {
  const Project project;
  project.write("baker.yaml", "shaders: {a: a.frag.hlsl}");
  project.write("a.frag.hlsl", "float4 Shade() : SV_Target { return 1; }");
  const Baked baked = project.bake();
  CHECK(baked.failed == 1);
  CHECK(baked.err.contains("there is no entry point main"));
}

TEST_CASE("hlsl: resources in structs, parameters and static variables are legalized at every level") {
  const Scratch folder;
  folder.write("a.hlsl", R"([[vk::binding(0)]] RWStructuredBuffer<uint> data;
struct Cursor { uint at; uint step; };
static Cursor cursor = {3, 2};
uint next(RWStructuredBuffer<uint> from, uint gain) { cursor.at += cursor.step; return from[cursor.at] * gain; }
void put(RWStructuredBuffer<uint> to, uint at, uint value) { to[at] = value; }
[numthreads(1, 1, 1)] void main() { put(data, 0, next(data, 1)); put(data, 1, next(data, 10)); })");
  std::vector<uint32_t> data(16);
  std::iota(data.begin(), data.end(), 0);
  for (const char* level : {"-O0", "-O", "-g"}) {
    for (const char* target : {"--target-env=vulkan1.0", "--target-env=vulkan1.2"}) {
      const Outcome outcome =
          folder.baker({"glslc", "--strict", level, target, "-fshader-stage=comp", "a.hlsl", "-o-"});
      INFO(level << target << outcome.err);
      REQUIRE(outcome.status == 0);
      const std::vector<uint32_t> after = run_compute(words_of(outcome.out), data);
      CHECK(after[0] == 5);
      CHECK(after[1] == 70);
    }
  }
}

TEST_CASE("hlsl: a struct that held a texture leaves no trace, and the preprocessor is glslang's for HLSL") {
  const Scratch folder;
  folder.write("a.hlsl", R"(#define HAS(name) defined(name)
#define SAMPLER(name) name##_sampler
#define MAIN albedo
Texture2D albedo;
SamplerState albedo_sampler;
struct Layer { Texture2D image; float gain; };
#if !HAS(ABSENT)
float4 main() : SV_Target {
  Layer layer = {albedo, 'A'};
  return min(layer.image.Sample(SAMPLER(MAIN), 0) * layer.gain, 1.#INF);
}
#endif)");
  const Outcome outcome =
      folder.baker({"glslc", "-fauto-bind-uniforms", "-fshader-stage=frag", "a.hlsl", "-S", "-o-"});
  INFO(outcome.err);
  CHECK(outcome.out.contains("OpConstant %float 65"));
  CHECK_FALSE(outcome.out.contains("OpTypeStruct"));
}

TEST_CASE("spirv: a finished module is optimized, with its constant axes bound") {
  const Project project;
  project.write("a.comp", R"(#version 450
layout(constant_id = 4) const uint FACTOR = 1;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] *= FACTOR; })");
  REQUIRE(project.run({"glslc", "-c", "a.comp"}).status == 0);
  project.write(
      "baker.yaml",
      "shaders: {a: {source: a.comp.spv, permutations: {FACTOR: {values: [3, 5], constant_id: 4}}}}");
  REQUIRE(project.bake({"--strict"}).status == 0);
  CHECK(run_compute(words_of(project.read("out/a/1.spv")), std::vector<uint32_t>{7})[0] == 35);

  project.edit("a.comp", "*=", "+=");
  REQUIRE(project.run({"glslc", "-c", "a.comp"}).status == 0);
  CHECK(project.bake().compiled == 1);
  CHECK(run_compute(words_of(project.read("out/a/1.spv")), std::vector<uint32_t>{7})[0] == 12);

  project.write("baker.yaml", "shaders: {a: {source: a.comp.spv, stage: frag}}");
  CHECK(project.bake().err.contains("the module's stage is comp, not frag"));
  REQUIRE(project.run({"glslc", "-S", "a.comp"}).status == 0);
  project.write("baker.yaml", "shaders: {a: {source: a.comp.spvasm, stage: frag}}");
  CHECK(project.bake().err.contains("the module's stage is comp, not frag"));
  project.write("baker.yaml", "shaders: {a: {source: a.comp.spv, entry: other}}");
  CHECK(project.bake().err.contains("first entry point is not named other"));
  project.write("baker.yaml", "shaders: {a: a.comp.spv}");
  project.write("a.comp.spv", project.read("a.comp.spv").substr(0, 100));
  CHECK(project.bake().err.contains("invalid SPIR-V"));
  project.write("a.comp.spv", "odd");
  CHECK(project.bake().err.contains("3 bytes cannot be a shader binary"));
}

TEST_CASE("manifest: a compiler that cannot do the job is refused") {
  const Project project;
  project.write("a.frag.slang", "");
  for (const auto& [shader, reason] :
       {std::pair("{source: src/blit.frag, compiler: dxc}", "only glslang and glslangValidator compile GLSL"),
        {"{source: a.frag.slang, compiler: glslang}", "only slangc compiles Slang"},
        {"{source: a.frag.slang, permutations: {A: bool}, overrides: [{when: A, target: dxil}]}",
         "both SPIR-V and DXIL"}}) {
    project.write("baker.yaml", std::string("shaders:\n  a: ") + shader);
    const Baked baked = project.bake();
    CHECK(baked.status == 2);
    CHECK(baked.err.contains(reason));
  }
}
