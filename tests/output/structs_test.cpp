// Generated structs are compiled by the real compilers, filled, and read by shaders.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "baker/output/struct_header.hpp"
#include "tests/harness/gpu.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::test {
namespace {

struct StructProject : Project {
  StructProject() { write("baker.yaml", "target: vulkan1.2\nshaders: {a: a.frag}\n"); }

  /// A fragment shader whose colour is the expression.
  void write_shader(const std::string& path, const std::string& declarations,
                    const std::string& colour) const {
    write(path, fmt::format("#version 450\n{}\nlayout(location = 0) out vec4 colour;\n"
                            "void main() {{ colour = vec4({}); }}\n",
                            declarations, colour));
  }

  void bake_structs(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(), {"--structs", "blocks.h", "--structs", "blocks.hpp"});
    const Baked baked = bake(arguments);
    INFO(baked.err);
    REQUIRE(baked.status == 0);
  }

  /// Runs the statements in C and in C++, and returns what both print. `S(Name)` is a generated name.
  std::string output_of(const std::string& statements) const {
    write("engine.c", R"(#include <math.h>
#include <stdio.h>
#include <string.h>
#include "blocks.h"
#ifdef __cplusplus
#include "blocks.hpp"
#define S(name) shaders::structs::name
#else
#define S(name) shaders_struct_##name
#endif
int main(void) {
)" + statements + "\n}\n");
    std::vector<std::string> outputs;
    for (const std::string compiler : {"cc -std=c11", "c++ -std=c++14 -x c++"}) {
      const Outcome built =
          run({"sh", "-c",
               compiler + " -Wall -Wextra -pedantic -Wshadow -Werror engine.c -o engine && ./engine"});
      INFO(built.err << read("blocks.h"));
      REQUIRE(built.status == 0);
      outputs.push_back(built.out);
    }
    CHECK(outputs[0] == outputs[1]);
    return outputs[0];
  }

  /// Returns the values of the expressions, with a space after each.
  std::string values_of(const std::vector<std::string>& expressions) const {
    std::string statements;
    for (const std::string& each : expressions)
      statements += fmt::format("printf(\"%d \", (int)({}));\n", each);
    return output_of(statements);
  }
};

}  // namespace

TEST_CASE("structs: a shader reads what C and C++ wrote, in every layout") {
  const std::string layout = GENERATE("std140", "std430", "scalar");
  CAPTURE(layout);
  // Each value as the shader reads it, and as the program writes it if that differs.
  const std::pair<std::string, std::string> values[] = {
      {"u.eye[2]", ""},
      {"u.after_eye", ""},
      {"u.weights[2]", layout == "std140" ? "u.weights[2][0]" : ""},
      {"u.points[1][2]", ""},
      {"u.normal[2][1]", ""},
      {"u.bones[1][3][2]", "u.bones[1][2][3]"},
      {"u.grid[1][2][1]", ""},
      {"u.sun.power", ""},
      {"u.lamps[1].cone.angle", ""},
      {"u.lamps[2].colour[1]", ""},
      {"u.tiny", ""},
      {"u.shorts[2]", ""},
      {"float16BitsToUint16(u.halves[1])", "u.halves[1]"},
      {"u.wide", ""},
      {"u.exact[2]", ""},
      {"u.pair.second", ""},
      {"u.after_pair", ""},
      {"uint64_t(u.vertices)", "u.vertices"},
      {"u.sized[2][3]", ""},
      {"p.scale[1]", ""},
      {"p.count", ""}};
  std::string reads;
  std::string writes;
  std::vector<uint32_t> expected;
  for (const auto& [in_shader, in_program] : values) {
    reads += fmt::format("results[{}] = uint({});\n", expected.size(), in_shader);
    expected.push_back(expected.size() + 10);
    writes += fmt::format("{} = {};\n", in_program.empty() ? in_shader : in_program, expected.back());
  }
  const StructProject project;
  project.write("baker.yaml", "target: vulkan1.2\ndefines: {LAYOUT: " + layout + "}\nshaders: {a: a.comp}\n");
  project.write("a.comp", R"(#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int COUNT = 3;
layout(buffer_reference) buffer Vertices { vec4 positions[]; };
struct Cone { float angle; };
struct Light { vec3 colour; float power; Cone cone; };
struct Pair { double first; float second; };
layout(LAYOUT, binding = 0) uniform Scene {
  vec3 eye; float after_eye; float weights[3]; vec3 points[2]; mat3 normal; layout(row_major) mat4x3 bones[2];
  ivec2 grid[2][3]; Light sun; bool is_lit; Light lamps[3]; uint8_t tiny; i16vec3 shorts; f16vec2 halves;
  int64_t wide; dvec3 exact; Pair pair; float after_pair; Vertices vertices; vec4 sized[COUNT];
} u;
layout(LAYOUT, push_constant) uniform Push { layout(offset = 32) dvec2 scale; uint count; } p;
layout(binding = 1) buffer Results { uint results[]; };
void main() {
)" + reads + "results[" + std::to_string(expected.size()) +
                              "] = u.is_lit ? 7 : 0;\n}\n");
  expected.push_back(7);
  project.bake_structs();
  CHECK(project.values_of({"S(Push_offset)", "S(Push_size)", "sizeof(S(Push))"}) == "32 20 52 ");
  project.output_of("static S(Scene) u; static S(Push) p; u.is_lit = 1;\n" + writes + R"(
    FILE* uniforms = fopen("uniforms", "wb"); fwrite(&u, sizeof u, 1, uniforms); fclose(uniforms);
    FILE* pushed = fopen("pushed", "wb"); fwrite(&p, sizeof p, 1, pushed); fclose(pushed);)");

  Gpu gpu;
  const std::string uniforms = project.read("uniforms");
  const std::vector<uint32_t> zeros(expected.size());
  const Buffer results = gpu.buffer(std::as_bytes(std::span(zeros)));
  const std::vector<uint32_t> module = words_of(project.read("out/a/0.spv"));
  gpu.dispatch({module},
               {uniform_buffer({0, 0}, gpu.buffer(std::as_bytes(std::span(uniforms)))),
                storage_buffer({0, 1}, results)},
               {1, 1}, words_of(project.read("pushed")));
  const auto* read = static_cast<const uint32_t*>(results.mapped);
  CHECK(std::vector(read, read + expected.size()) == expected);
}

TEST_CASE("structs: HLSL may put a member in the padding of an array, a matrix or a struct") {
  // The offsets are dxc's for `float a[2]; float b; float3x3 m; float c; Item items[2]; float d; bool e;`.
  const config::Shader shader{.name = "a"};
  const output::ReflectedPermutations reflected{
      &shader,
      {0},
      {.descriptors = {{.field = {.name = "$Globals", .type = "uniform_buffer", .structure = 0}}},
       .structs = {
           {.name = "type.$Globals",
            .members = {{.name = "a", .type = "float", .array = {{2, 16}}, .offset = 0},
                        {.name = "b", .type = "float", .offset = 20},
                        {.name = "m", .type = "mat3", .offset = 32, .matrix_stride = 16, .row_major = true},
                        {.name = "c", .type = "float", .offset = 76},
                        {.name = "items", .type = "struct", .structure = 1, .array = {{2, 16}}, .offset = 80},
                        {.name = "d", .type = "float", .offset = 104},
                        {.name = "e", .type = "bool", .offset = 108}}},
           {.name = "fx::Item", .members = {{.name = "uv", .type = "vec2", .offset = 0}}}}}};
  const StructProject project;
  project.write("blocks.h", output::struct_header({&reflected, 1}, "shaders", output::HeaderLanguage::c));
  project.write("blocks.hpp", output::struct_header({&reflected, 1}, "shaders", output::HeaderLanguage::cpp));
  std::vector<std::string> expressions{"sizeof(S(Globals))", "sizeof(S(fx_Item))"};
  for (const char* member : {"a[0][0]", "a_last", "b", "m[1][2]", "m_last[2]", "c", "items[0].value.uv[1]",
                             "items_last.uv[1]", "d", "e"})
    expressions.push_back(fmt::format("offsetof(S(Globals), {})", member));
  CHECK(project.values_of(expressions) == "112 8 0 16 20 56 72 76 84 100 104 108 ");
}

TEST_CASE("structs: a member or a struct may be named like anything that C, C++ or the header uses") {
  const StructProject project;
  project.write_shader("a.frag", R"(struct auto { float x; };
struct Light { float Light; };
layout(binding = 0) uniform A {
  float near, near_, NULL, INFINITY, _Bool, uint32_t_, size_t, padding_36, name;
  vec4 delete; auto and; Light Light; float offsetof, A;
} u;)",
                       "u.near");
  project.bake_structs({"--header", "keys.hpp"});
  std::vector<std::string> expressions;
  for (const char* member : {"near_2", "near_", "NULL_", "INFINITY_", "Bool_", "size_t_", "padding_36",
                             "name", "delete_", "and_.x", "Light.Light", "A"})
    expressions.push_back(fmt::format("offsetof(S(A), {})", member));
  CHECK(project.values_of(expressions) == "0 4 8 12 16 24 28 32 48 64 80 100 ");
  // The key of the shader `a` is also called A.
  project.write(
      "both.cpp",
      "#include \"keys.hpp\"\n#include \"blocks.hpp\"\nshaders::A key;\nshaders::structs::A block;\n");
  CHECK(project.run({"c++", "-fsyntax-only", "both.cpp"}).status == 0);
}

TEST_CASE(
    "structs: equal layouts share a struct, and others are named for the shaders and axes that use them") {
  const StructProject project;
  const std::string shared = R"(layout(binding = 0) uniform Frame { float time; };
layout(binding = 1) uniform Object {
#if SKINNED
  vec4 joints;
#endif
  vec4 tint;
};
)";
  project.write_shader("a.frag", shared + "layout(binding = 2) uniform UBO { float x; };",
                       "tint * time * x * FOG");
  project.write_shader("b.frag", shared + "layout(binding = 2) uniform UBO { vec4 y[2]; };",
                       "tint * time * y[1]");
  project.write("baker.yaml", R"(shaders:
  a: {source: a.frag, permutations: {FOG: [1, 2], SKINNED: bool}}
  b: {source: b.frag, permutations: {SKINNED: bool}}
  "é's c": {source: b.frag, permutations: {SKINNED: {values: {'*/ "x" ??/': {SKINNED: 0}, 1: {SKINNED: 1}}}}}
)");
  project.bake_structs();
  CHECK(project.values_of({"sizeof(S(Frame))", "sizeof(S(Object_skinned_0))", "sizeof(S(Object_skinned_1))",
                           "sizeof(S(Object_skinned_x))", "sizeof(S(UBO_a))", "sizeof(S(UBO_b))",
                           "sizeof(S(UBO_s_c))"}) == "16 16 32 16 16 32 32 ");
  const std::string header = project.read("blocks.hpp");
  CHECK(occurrences(header, "\nstruct ") == 5);
  CHECK(header.contains("// Used by \"b\" with \"SKINNED=0\".\nstruct Object_skinned_0 {"));
  CHECK(header.contains("typedef UBO_b UBO_s_c;"));
}

TEST_CASE("structs: backends and blocks are named only where their layouts differ") {
  const StructProject project;
  project.write_shader("a.frag", R"(struct Light { float power[2]; };
layout(binding = 0) uniform Frame { vec4 planes[PLANES]; Light sun; } frame;
layout(push_constant) uniform Push { Light lamp; } push;)",
                       "frame.sun.power[0] + push.lamp.power[1]");
  project.write("baker.yaml", R"(shaders: {a: a.frag}
backends:
  vulkan: {format: spirv, defines: {PLANES: 1}}
  metal: {format: msl, defines: {PLANES: 2}}
)");
  project.bake_structs();
  CHECK(project.values_of({"sizeof(S(Frame_vulkan))", "sizeof(S(Frame_metal))", "sizeof(S(Push))",
                           "sizeof(S(Light_frame))", "sizeof(S(Light_push))"}) == "48 64 8 32 8 ");
  project.bake_structs({"--backend", "metal"});
  CHECK(project.values_of({"sizeof(S(Frame))"}) == "64 ");
}

TEST_CASE("structs: the header follows a renamed member, and is touched only when it changes") {
  const StructProject project;
  const std::string extra =
      GENERATE("", "backends: {metal: {format: msl}}\n", "groups: {g: {stages: [v, a], link: true}}\n");
  CAPTURE(extra);
  project.write("v.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }\n");
  project.write("baker.yaml", "shaders: {a: a.frag, v: v.vert}\n" + extra);
  project.write_shader("a.frag", "layout(binding = 0) uniform Scene { float gain, spare; };", "gain");
  project.bake_structs();
  const auto long_ago = std::filesystem::last_write_time(project.path("blocks.h")) - std::chrono::hours(1);
  std::filesystem::last_write_time(project.path("blocks.h"), long_ago);
  project.edit("a.frag", "vec4(gain)", "vec4(2 * gain)");
  project.bake_structs();
  project.bake_structs({"--no-cache"});
  CHECK(std::filesystem::last_write_time(project.path("blocks.h")) == long_ago);

  project.bake_structs();
  project.edit("a.frag", "spare", "bias");
  project.bake_structs();
  CHECK(project.read("blocks.h").contains("float bias;"));
  // A bake without the flag in between must not make the header count as current.
  project.edit("a.frag", "bias", "level");
  REQUIRE(project.bake().status == 0);
  project.bake_structs();
  CHECK(project.read("blocks.h").contains("float level;"));
}

TEST_CASE("structs: a failed shader removes them, and the header of keys is written all the same") {
  const StructProject project;
  project.write_shader("a.frag", "layout(binding = 0) uniform Scene { float gain; };", "gain");
  const std::vector<std::string> flags{"--structs", "blocks.h", "--header", "keys.h"};
  REQUIRE(project.bake(flags).status == 0);
  const std::string before = project.read("blocks.h");
  project.edit("a.frag", "vec4(gain)", "vec4(undeclared)");
  project.edit("baker.yaml", "{a: a.frag}", "{a: a.frag, added: src/blit.frag}");
  CHECK(project.bake(flags).status == 1);
  CHECK(!project.exists("blocks.h"));
  CHECK(project.read("keys.h").contains("SHADERS_ADDED"));
  project.edit("a.frag", "undeclared", "gain");
  REQUIRE(project.bake(flags).status == 0);
  CHECK(project.read("blocks.h") == before);
}

TEST_CASE("structs: a file that baker did not make is neither replaced nor removed") {
  const StructProject project;
  project.write_shader("a.frag", "", GENERATE("1", "undeclared"));
  project.write("mine.h", "struct Mine;\n");
  for (const char* flag : {"--structs", "--header"}) {
    CHECK(project.bake({flag, "mine.h"}).status == 1);
    CHECK(project.read("mine.h") == "struct Mine;\n");
  }
  CHECK(project.bake({"--structs", "x.h", "--header", "x.h"}).status == 2);
  CHECK(project.bake({"--structs", "x.h", "a"}).status == 2);
}

}  // namespace baker::test
