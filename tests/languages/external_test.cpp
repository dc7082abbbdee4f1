// What all external compilers have in common. glslangValidator is the real one here.
#include <fmt/ranges.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "compiler/frontend/external_arguments.hpp"
#include "compiler/frontend/external_log.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker;
using namespace baker::test;

namespace {

struct ProgramProject : Project {
  ProgramProject() {
    write("game/baker.yaml", R"(compiler: glslangValidator
include_dirs: [early, ../common]
mounts: {/Plugin/Water: ../water}
shaders: {a: {source: src/a.comp.hlsl, entry: Run, permutations: {STEP: [1, 2]}}}
)");
    write("game/src/a.comp.hlsl", R"(#include <base.hlsli>  // Keep <base.hlsli> first.
#include "/Plugin/Water/depth.hlsli"
#if 0
#include "/Engine/absent.hlsli"
#endif
[[vk::binding(0)]] RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void Run() { data[0] = BASE + DEPTH + STEP; })");
    write("common/base.hlsli", "#define BASE 100\n");
    write("water/depth.hlsli", "#include \"..\\common\\depth.hlsli\"\n");
    write("common/depth.hlsli", "#define DEPTH 10\n");
    install("glslangValidator \"$@\"");
  }

  void install(const std::string& script, const std::string& name = "tool") const {
    write(name, "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

  Outcome bake_with(const std::string& variable = "BAKER_GLSLANG_VALIDATOR") const {
    return run({"env", variable + '=' + path("tool"), program_path("baker"), "bake", "-m", "game/baker.yaml",
                "-o", "out", "--json", "--strict"});
  }

  /// What the second permutation writes, and how many compiles it took.
  std::pair<uint32_t, std::string> result() const {
    const Outcome outcome = bake_with();
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    const std::vector<uint32_t> module = words_of(read("out/a/1.spv"));
    CHECK_FALSE(disassemble(module).contains("OpFunctionCall"));
    const std::string text = disassemble(module);
    const size_t value = text.rfind("%uint_", text.find('\n', text.find("OpStore"))) + 6;
    return {std::stoul(text.substr(value)), json_at(outcome.out, "/compiled")};
  }
};

std::string words_for(CompileOptions options) {
  options.language = options.compiler == Compiler::slangc ? Language::slang : Language::hlsl;
  const SourceText source{.name = "a.x",
                          .external = ExternalInput{.defines = {"A=1"}, .include_dirs = {"lib"}}};
  return fmt::format("{}", fmt::join(external_arguments(source, options, "out"), " "));
}

}  // namespace

TEST_CASE("program: every file that it reads, and the program itself, are in the key") {
  const ProgramProject project;
  using Result = std::pair<uint32_t, std::string>;
  CHECK(project.result() == Result(112, "2"));
  CHECK(project.result() == Result(112, "0"));
  project.write("common/depth.hlsli", "#define DEPTH 20\n");
  CHECK(project.result() == Result(122, "2"));
  project.write("game/early/base.hlsli", "#define BASE 300\n");
  CHECK(project.result() == Result(322, "2"));
  project.write("game/early/base.hlsli", "\xEF\xBB\xBF#define BASE 300\r\n");
  CHECK(project.result() == Result(322, "0"));
  project.install("exec glslangValidator \"$@\"");
  CHECK(project.result() == Result(322, "2"));
  project.write("libglslang.so.99", "a library beside it");
  std::filesystem::remove_all(project.path("out"));
  CHECK(project.result() == Result(322, "2"));
}

TEST_CASE("external compiler: '..' after a link leads where the file system says") {
  const ProgramProject project;
  project.write("engine/water/depth.hlsli", "#include \"../depth.hlsli\"\n");
  project.write("engine/depth.hlsli", "#include \"value.hlsli\"\n");
  project.write("engine/value.hlsli", "#define DEPTH 30\n");
  project.write("value.hlsli", "#define DEPTH 40\n");
  std::filesystem::remove_all(project.path("water"));
  std::filesystem::create_directory_symlink("engine/water", project.path("water"));
  CHECK(project.result().first == 132);
  project.write("engine/value.hlsli", "static const uint DEPTH = unknown;\n");
  CHECK(project.bake_with().err.contains("game/../water/../value.hlsli:1: error"));
}

TEST_CASE("program: messages name the user's files") {
  const ProgramProject project;
  project.write("common/depth.hlsli", "\nstatic const uint DEPTH = unknown;\n");
  CHECK(
      project.bake_with().err.contains("game/../common/depth.hlsli:2: error: 'unknown' : unknown variable"));
  project.write("common/depth.hlsli", "#include \"/Engine/Generated/Material.ush\"\n");
  CHECK(project.bake_with().err.contains(
      "Cannot find or open include file \"/Engine/Generated/Material.ush\""));
  project.write("common/depth.hlsli",
                "#define NAME \"" + project.path("common/base.hlsli") + "\"\n#include NAME\n");
  CHECK(project.bake_with().err.contains("a macro, which baker cannot follow here"));
}

TEST_CASE("program: one that is missing, fails, crashes or writes nothing is an error that says so") {
  const ProgramProject project;
  for (const auto& [script, message] :
       {std::pair("echo out of licences; exit 3", "exited with status 3: out of licences"),
        {"kill -9 $$", "exited with status 137"},
        {"true", "wrote no whole binary"}}) {
    project.install(script);
    const Outcome outcome = project.bake_with();
    CHECK(outcome.status == 1);
    CHECK(outcome.err.contains(message));
  }
  std::filesystem::remove(project.path("tool"));
  CHECK(project.bake_with().err.contains("or its path in BAKER_GLSLANG_VALIDATOR"));
}

TEST_CASE("program: what a stand-in for dxc writes as DXIL is kept and cached as it is") {
  const ProgramProject project;
  project.install("while [ $# -gt 1 ]; do [ \"$1\" = -Fo ] && printf DXBC1234 > \"$2\"; shift; done; true");
  project.edit("game/baker.yaml", "compiler: glslangValidator", "target: dxil");
  CHECK(project.bake_with("BAKER_DXC").status == 0);
  CHECK(json_at(project.read("out/index.json"), "/shaders/a/permutations/1/file") == "\"a/1.dxil\"");
  std::filesystem::remove_all(project.path("out"));
  CHECK(json_at(project.bake_with("BAKER_DXC").out, "/compiled") == "0");
  CHECK(project.read("out/a/1.dxil") == "DXBC1234");

  project.install("glslangValidator \"$@\"");
  project.edit("game/baker.yaml", "target: dxil", "compiler: glslangValidator");
  project.result();
  CHECK_FALSE(project.exists("out/a/1.dxil"));
}

TEST_CASE("program: a stand-in for slangc finds the modules that are imported, and no other file") {
  const ProgramProject project;
  project.install("[ $# -gt 1 ] && find . -type f | sort | tr '\\n' ' '; exit 1");
  project.write("game/baker.yaml", "include_dirs: [lib]\nshaders: {a: a.comp.slang}");
  project.write("game/a.comp.slang", "import light.area_lights;\nimport glsl;\n");
  project.write("game/lib/light/area-lights.slang", "__include \"parts\";");
  project.write("game/lib/light/parts.slang", "");
  project.write("game/lib/unused.slang", "");
  CHECK(project.bake_with("BAKER_SLANGC")
            .err.contains(": ./a.comp.slang ./lib/light/area-lights.slang ./lib/light/parts.slang \n"));
}

TEST_CASE("program: the words for dxc and slangc") {
  CHECK(words_for({.stage = Stage::frag,
                   .target = Target::vulkan1_2,
                   .entry = "Shade",
                   .compiler = Compiler::dxc,
                   .front = {.bases = {.texture = 8}, .invert_y = true, .hlsl_16bit_types = true}}) ==
        "-T ps_6_2 -E Shade -enable-16bit-types -spirv -O0 -fspv-target-env=vulkan1.2 -fvk-t-shift 8 all "
        "-I./lib -DA=1 -Fo out ./a.x");
  CHECK(words_for({.stage = Stage::rgen,
                   .target = Target::dxil,
                   .backend = {.debug = true},
                   .compiler = Compiler::dxc}) ==
        "-T lib_6_3 -Zi -O3 -Qembed_debug -I./lib -DA=1 -Fo out ./a.x");
  CHECK(words_for({.target = Target::vulkan1_1, .compiler = Compiler::slangc, .front = {.invert_y = true}}) ==
        "-lang slang ./a.x -entry main -stage vertex -target spirv -profile spirv_1_3 -O0 "
        "-fvk-use-entrypoint-name -fvk-invert-y -warnings-disable 41012,50011 -I./lib -DA=1 -o out "
        "-depfile dependencies@");
  CHECK(words_for({.stage = Stage::comp,
                   .target = Target::dxil,
                   .compiler = Compiler::slangc,
                   .front = {.shader_model = "6.6"}}) ==
        "-lang slang ./a.x -entry main -stage compute -target dxil -profile sm_6_6 -O3 "
        "-warnings-disable 41012,50011 -I./lib -DA=1 -o out -depfile dependencies@");
}

TEST_CASE("program: the forms of dxc's and slangc's messages") {
  std::string all;
  for (const Diagnostic& each : parse_external_log(R"(In file included from ./a.hlsl:1:
./lib/b 2.hlsli:3:7: warning: implicit truncation of vector type [-Wconversion]
    x = error ? a : b;
      ^
a.hlsl:9:10: fatal error: 'c.hlsli' file not found
a.slang(12): error 30015: undefined identifier 'y'.
error[E30019]: type mismatch
  --> a.slang:4:2
error: missing entry point definition
)"))
    all += to_string(each) + '\n';
  CHECK(all == R"(./lib/b 2.hlsli:3:7: warning: implicit truncation of vector type [-Wconversion]
a.hlsl:9:10: error: 'c.hlsli' file not found
a.slang:12: error: undefined identifier 'y'.
a.slang:4:2: error: type mismatch
error: missing entry point definition
)");
}
