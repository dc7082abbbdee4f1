#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/harness/scratch.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker::test;
using Words = std::vector<std::string>;

namespace {

constexpr const char* shader = R"(#version 450
#include "scale.glsl"
uniform sampler2D image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv) * SCALE * float(gl_MaxDrawBuffers); }
)";

Outcome glslc(const Scratch& folder, Words arguments) {
  arguments.insert(arguments.begin(), "glslc");
  return folder.baker(arguments);
}

void write_shader(const Scratch& folder) {
  folder.write("src/a.frag", shader);
  folder.write("lib/scale.glsl", "#ifndef SCALE\n#define SCALE 2.0\n#endif\n");
}

Words with_usual_flags(Words arguments) {
  arguments.insert(arguments.end(), {"-Ilib", "-fauto-bind-uniforms", "-fauto-map-locations"});
  return arguments;
}

}  // namespace

TEST_CASE("glslc: outputs have glslc's names") {
  const Scratch folder;
  for (const char* name : {"src/a.vert", "src/b.glsl", "c.rgen"})
    folder.write(name, "#version 460\nvoid main() {}");
  CHECK(glslc(folder, {"src/a.vert"}).status == 0);
  CHECK(glslc(folder, {"-c", "--target-env=vulkan1.2", "src/a.vert", "c.rgen", "-fshader-stage=compute",
                       "src/b.glsl"})
            .status == 0);
  CHECK(glslc(folder, {"-S", "-c", "src/a.vert"}).status == 0);
  for (const char* name : {"a.spv", "a.vert.spv", "b.spv", "c.spv"})
    CHECK(validation_errors(words_of(folder.read(name))).empty());
  CHECK(folder.read("a.vert.spvasm").contains("OpEntryPoint Vertex"));
  CHECK(glslc(folder, {"src/a.vert", "-o", "-"}).out == folder.read("a.spv"));
}

TEST_CASE("glslc: the stage comes from the flag, the pragma or the extension, in that order") {
  const Scratch folder;
  folder.write("a.vert",
               "#version 450\n#pragma shader_stage(compute)\n#ifdef GL_COMPUTE_SHADER\nshared int "
               "x;\n#endif\nvoid main() {}");
  CHECK(glslc(folder, {"-S", "-o-", "-fshader-stage=frag", "a.vert"}).out.contains("OpEntryPoint Fragment"));
  CHECK(glslc(folder, {"-S", "-o-", "a.vert"}).out.contains("OpEntryPoint GLCompute"));
  CHECK(glslc(folder, {"-E", "a.vert"}).out.contains("shared int x;"));
  folder.write("b.glsl", "#version 450\nvoid main() {}");
  CHECK(glslc(folder, {"b.glsl"}).err.contains("no -fshader-stage"));
  const Outcome piped =
      folder.run({"sh", "-c", "\"$0\" glslc -fshader-stage=vert -S -o - - < b.glsl", program_path("baker")});
  CHECK(piped.out.contains("OpEntryPoint Vertex"));
}

TEST_CASE("glslc: the real glslc compiles our -E output to what it makes of the source, and agrees with us") {
  const Scratch folder;
  write_shader(folder);
  REQUIRE(glslc(folder, {"-E", "-I", "lib", "-DSCALE=3.0", "src/a.frag", "-o", "flat.frag"}).status == 0);
  const Outcome theirs = folder.run(with_usual_flags({"glslc", "-DSCALE=3.0", "src/a.frag", "-o-"}));
  REQUIRE(theirs.status == 0);
  CHECK((folder.run(with_usual_flags({"glslc", "flat.frag", "-o-"})).out == theirs.out));
  const Outcome ours = glslc(folder, with_usual_flags({"-DSCALE=3.0", "src/a.frag", "-o-"}));
  for (const char* line :
       {"%image Binding 0", "%color Location 0", "OpConstant %float 3", "OpConstant %float 8"}) {
    CHECK(disassemble(words_of(theirs.out)).contains(line));
    CHECK(disassemble(words_of(ours.out)).contains(line));
  }
}

TEST_CASE("glslc: a failure is counted, leaves the old output, and stops no other input") {
  const Scratch folder;
  folder.write(
      "bad.vert",
      "#version 450\n#extension GL_EXT_no_such_thing : enable\nvoid unused() { x; }\nvoid main() {}");
  folder.write("good.vert", "#version 450\nvoid main() {}");
  folder.write("bad.vert.spv", "old");
  const Outcome outcome = glslc(folder, {"-c", "bad.vert", "good.vert"});
  CHECK(outcome.status == 1);
  CHECK(outcome.err ==
        "bad.vert:2: warning: '#extension' : extension not supported: GL_EXT_no_such_thing\n"
        "bad.vert:3: error: 'x' : undeclared identifier\n1 warning and 1 error generated.\n");
  CHECK(folder.read("bad.vert.spv") == "old");
  CHECK(folder.exists("good.vert.spv"));
}

TEST_CASE("glslc: a cache hit repeats the warnings at their present lines") {
  const Scratch folder;
  const std::string body = "#extension GL_EXT_no_such_thing : enable\nvoid main() {}";
  folder.write("a.vert", "#version 450\n" + body);
  const Outcome first = glslc(folder, {"a.vert", "--cache=cache.db"});
  CHECK(first.err.starts_with("a.vert:2: warning"));
  CHECK(folder.exists("cache.db"));
  CHECK(glslc(folder, {"a.vert", "--cache", "cache.db"}).err == first.err);
  CHECK(glslc(folder, {"a.vert", "--cache", "cache.db", "-Werror"}).status == 1);
  CHECK(glslc(folder, {"a.vert", "--cache", "cache.db", "-w", "-Werror"}).err.empty());
  folder.write("a.vert", "#version 450\n\n" + body);
  CHECK(glslc(folder, {"a.vert", "--cache", "cache.db"}).err.starts_with("a.vert:3: warning"));
}

TEST_CASE("glslc: the output of -E still names its stage") {
  const Scratch folder;
  folder.write("a.glsl", "#version 450\n#pragma shader_stage(fragment)\nvoid main() {}");
  REQUIRE(glslc(folder, {"-E", "a.glsl", "-o", "flat.glsl"}).status == 0);
  CHECK(glslc(folder, {"-S", "-o-", "flat.glsl"}).out.contains("OpEntryPoint Fragment"));
}

TEST_CASE("glslc: a message names the right file when '..' follows a link") {
  const Scratch folder;
  folder.write("engine/shaders/light.h", "#include \"../config.h\"\n");
  folder.write("engine/config.h", "float gain = missing;\n");
  folder.write("config.h", "");
  folder.write("a.frag", "#version 450\n#include \"lib/light.h\"\nvoid main() {}");
  std::filesystem::create_directory_symlink("engine/shaders", folder.path("lib"));
  CHECK(glslc(folder, {"a.frag"}).err.starts_with("lib/../config.h:1: error"));
  CHECK(glslc(folder, {"-M", "a.frag"}).out == "a.frag.spv: a.frag lib/light.h lib/../config.h\n");
  folder.write("a.frag", "#version 450\n#include \"engine/shaders/light.h\"\nvoid main() {}");
  CHECK(glslc(folder, {"a.frag"}).err.starts_with("engine/config.h:1: error"));
}

TEST_CASE("glslc: pragma once knows a file through a link, and tells it from a copy") {
  const Scratch folder;
  for (const char* name : {"once.glsl", "copy.glsl"}) folder.write(name, "#pragma once\nhere");
  std::filesystem::create_symlink("once.glsl", folder.path("link.glsl"));
  folder.write("a.vert", "#include \"once.glsl\"\n#include \"link.glsl\"\n#include \"copy.glsl\"");
  const std::string text = glslc(folder, {"-E", "a.vert"}).out;
  CHECK(text.contains("copy.glsl"));
  CHECK_FALSE(text.contains("link.glsl"));
}

TEST_CASE("glslc: Make and Ninja read a depfile with awkward names, also after a cache hit") {
  const Scratch folder;
  const std::string header = "odd #$ dir/a b.glsl";
  folder.write(header, "void main() {}");
  folder.write("a.vert", "#version 450\n#include <a b.glsl>\n#if 0\n#include \"absent\"\n#endif");
  folder.write("compile.sh",
               "exec \"" + program_path("baker") + "\" glslc -I 'odd #$ dir' -MD a.vert -o \"$1\"");
  folder.write("Makefile", "make.spv:\n\tsh compile.sh $@\n-include make.spv.d\n");
  folder.write("build.ninja",
               "rule glsl\n command = sh compile.sh $out\n depfile = $out.d\nbuild ninja.spv: glsl\n");
  REQUIRE(folder.run({"make"}).status == 0);
  REQUIRE(folder.run({"ninja"}).status == 0);
  CHECK(folder.read("ninja.spv.d") == "ninja.spv: a.vert odd\\ \\#$$\\ dir/a\\ b.glsl\n");
  CHECK(folder.run({"make", "-q"}).status == 0);
  CHECK(folder.run({"ninja", "-n"}).out.contains("no work to do"));

  const auto later = std::filesystem::last_write_time(folder.path("ninja.spv")) + std::chrono::seconds(5);
  std::filesystem::last_write_time(folder.path(header), later);
  CHECK(folder.run({"make", "-q"}).status == 1);
  CHECK(folder.run({"ninja", "-n"}).out.contains("compile.sh"));
  CHECK(glslc(folder, {"-M", "-MT", "goal", "-Iodd #$ dir", "a.vert"}).out.starts_with("goal: a.vert odd"));
}

TEST_CASE("glslc: a call that cannot be honoured is refused with status 1") {
  const auto [arguments, message] = GENERATE(table<Words, std::string>({
      {Words{"-c"}, "no input files"},
      {Words{"a.vert", "-mfmt=wgsl"}, "invalid value 'wgsl'"},
      {Words{"a.vert", "-S", "-mfmt=c"}, "-mfmt is for binaries"},
      {Words{"a.vert", "-std=451"}, "expected a version"},
      {Words{"a.vert", "-flimit=MaxLites 3"}, "invalid resource limit: MaxLites"},
      {Words{"a.vert", "-fresource-set-binding", "t0", "1"}, "expected a register, a set and a binding"},
      {Words{"-xhlsl", "a.vert", "--compiler=dxc", "-fnan-clamp"}, "not for dxc"},
      {Words{"a.vert", "-O2"}, "unknown argument: '-O2'"},
      {Words{"a.vert", "-D", "X"}, "argument to '-D' is missing"},
      {Words{"a.vert", "-o"}, "argument to '-o' is missing"},
      {Words{"a.vert", "-x", "metal"}, "expected one of glsl, hlsl"},
      {Words{"a.vert", "--target-env=metal"}, "invalid value 'metal'"},
      {Words{"a.vert", "--lower", "all,magic"}, "there is no 'magic'"},
      {Words{"a.vert", "--constant=x=1"}, "expected a number"},
      {Words{"a.vert", "-MF", "a.d"}, "need -M"},
      {Words{"a.vert", "b.vert"}, "linking multiple files"},
      {Words{"-c", "a.vert", "b.vert", "-o", "x"}, "cannot specify -o"},
      {Words{"absent.vert"}, "cannot open"},
  }));
  const Outcome outcome = glslc(Scratch(), arguments);
  INFO(outcome.err);
  CHECK(outcome.status == 1);
  CHECK(outcome.err.contains(message));
}

TEST_CASE("glslc: the help of both drop-ins describes each flag in a sentence that fits the terminal") {
  const Scratch folder;
  for (const char* command : {"glslc", "shadermake"}) {
    const std::string help = folder.baker({command, "--help"}).out;
    const size_t flags = help.find("\n  -");
    REQUIRE(flags != help.npos);
    for (size_t start = flags + 1, end = 0; start < help.size(); start = end + 1) {
      end = help.find('\n', start);
      CAPTURE(help.substr(start, end - start));
      CHECK(end - start <= 100);
      const bool ends_description = !help.substr(end).starts_with("\n   ");
      if (ends_description) CHECK(help[end - 1] == '.');
    }
  }
}
