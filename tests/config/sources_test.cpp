// Which files are shaders, and of which stage.
#include <catch2/catch.hpp>

#include "config/starter.hpp"
#include "config/words.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::config {
namespace {

using Names = std::vector<std::string_view>;
using test::macros_text;
using test::ManifestFolder;

}  // namespace

TEST_CASE("globs: braces, several patterns and exclusions") {
  const ManifestFolder folder;
  for (const char* file :
       {"fx/blur.frag", "fx/blur.vert", "fx/head.comp", "fx/old/dof.frag", "sky/sun.frag", "odd{a,b}.frag"})
    folder.write(file, "");
  const auto names = [&](const std::string& source) {
    const std::string manifest = "shaders: {'*': " + source + "}";
    CHECK(folder.messages(manifest).empty());
    std::string text;
    for (const Shader& each : folder.project(manifest).shaders) text += each.name + ' ';
    return text;
  };
  CHECK(names("'fx/*.{vert,frag}'") == "blur.frag blur.vert ");
  CHECK(names("'{fx/{old,new},sky}/*.frag'") == "fx/old/dof.frag sky/sun.frag ");
  CHECK(names("'fx/{,old/}{dof,head}.*'") == "head.comp old/dof.frag ");
  CHECK(names("[a.frag, 'sky/*', fx/head.comp, 'fx/h*']") == "a.frag sun.frag head.comp ");
  CHECK(names("{source: ['!*.{vert,comp}', 'fx/**', '!fx/old/**']}") == "blur.frag ");
  CHECK(folder.project("shaders: {odd: 'odd{a,b}.frag'}").shaders.at(0).name == "odd");

  CHECK(folder.messages("shaders: {x: [a.frag, '!old']}") == "1:23: warning: '!old' excludes no file");
  CHECK(folder.messages("shaders: {x: [c.frag]}").contains("error: there is no file 'c.frag'"));
  CHECK(folder.messages("shaders: {x: ['!a.frag']}").contains("does not start with '!'"));
  folder.write("sky/blur.frag", "");
  CHECK(folder.messages("shaders: {x: ['fx/*', 'sky/*']}").contains("also gives a shader 'x/blur.frag'"));
  std::string many;
  for (int group = 0; group < 40; ++group) many += "{a,b}";
  CHECK(folder.messages("shaders: {x: '" + many + "'}").ends_with("may give 1024 patterns"));
}

TEST_CASE("stage: the pragma decides where neither the manifest nor the name does") {
  const ManifestFolder folder;
  const std::string newline = GENERATE("\n", "\r\n", "\r");
  const auto write = [&](const char* file, std::initializer_list<const char*> lines) {
    std::string text = "\xEF\xBB\xBF";
    for (const char* line : lines) text += line + newline;
    folder.write(file, text);
  };
  write("fx/cull.glsl", {"#version 450", "/*", "#pragma shader_stage(vertex)", "*/",
                         " # pragma shader_stage ( compute ) // x"});
  write("fx/other.glsl", {"#version 450", "#pragma shader_stage(compute)"});
  write("fx/head.glsl", {"#pragma shader_stage(compute)"});
  write("fx/both.glsl", {"#version 450", "#ifdef V", "#pragma shader_stage(vertex)", "#endif"});
  write("fx/named.frag", {"#version 450", "#pragma shader_stage(compute)"});

  const Project project =
      folder.project("shaders: {'*': 'fx/*', forced: {source: fx/other.glsl, stage: geom}}");
  REQUIRE(names_of(project.shaders) == Names{"cull.glsl", "named.frag", "forced"});
  CHECK(project.shaders[0].stage == Stage::comp);
  CHECK(project.shaders[1].stage == Stage::frag);
  CHECK(project.shaders[2].stage == Stage::geom);
  CHECK(folder.messages("shaders: {x: fx/both.glsl}").ends_with("a #pragma shader_stage outside any #if"));
}

TEST_CASE("stage: stage_macro defines a macro for it") {
  const ManifestFolder folder;
  const Project project = folder.project(R"(
stage_macro: STAGE_{STAGE}
shaders:
  "*": "*.{frag,vert}"
  own: {source: a.frag, stage_macro: {pixel: PS, vert: VS}}
  none: {source: a.frag, stage_macro: {}}
  hit: {source: a.frag, stage: rchit}
)");
  std::vector<std::string> macros;
  for (const Shader& each : project.shaders) macros.push_back(macros_text(each));
  CHECK(macros ==
        std::vector<std::string>{"STAGE_FRAGMENT=1", "STAGE_VERTEX=1", "PS=1", "", "STAGE_CLOSEST_HIT=1"});
  CHECK(folder.messages("stage_macro: STAGE\nshaders: {a.frag: }").contains("such as \"STAGE_{STAGE}\""));
  CHECK(folder.messages("stage_macro: GL_{STAGE}\nshaders: {a.frag: }").ends_with("GLSL reserves it"));
}

TEST_CASE("starter manifest: leaves out fragments that are only included") {
  const ManifestFolder folder;
  folder.write("src/add.comp", "#version 450\n#include \"head.comp\"\n#include \"body.comp\"\n");
  folder.write("src/head.comp", "layout(local_size_x = 1) in;\n");
  folder.write("src/body.comp", "void main() {}\n");
  folder.write("src/orphan.comp", "// No main here.\nfloat twice(float x) { return 2 * x; }\n");
  folder.write("src/version.frag", "#version 450\n");
  folder.write("src/whole.frag", "#include \"version.frag\"\nvoid main() {}\n");
  folder.write("src/base.frag.hlsl", "float4 main() : SV_Target { return 0; }\n");
  folder.write("src/wet.frag.hlsl", "#define WET\n#include \"base.frag.hlsl\"\n");
  folder.write("src/cull.glsl", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n");
  const Project project = folder.project(starter_manifest(folder.path("src"), folder.path()).value().text);
  CHECK(names_of(project.shaders) ==
        Names{"add.comp", "base.frag.hlsl", "cull.glsl", "wet.frag.hlsl", "whole.frag"});
}

}  // namespace baker::config
