// Messages, from the command line. tests/source/annotate_test.cpp has the details of columns and notes.
#include <catch2/catch.hpp>

#include "tests/harness/project.hpp"

using namespace baker::test;

namespace {

const std::string version = "#version 450\n";

struct OneShader : Scratch {
  explicit OneShader(const std::string& body) {
    write("baker.yaml", "include_dirs: [lib]\nshaders: {a.frag: }\n");
    write("lib/common.glsl", "");
    write("a.frag", version + body);
  }

  /// `variables` are as "NAME=value".
  std::string check(std::vector<std::string> flags = {},
                    const std::vector<std::string>& variables = {}) const {
    flags.insert(flags.begin(), {program_path("baker"), "check"});
    flags.insert(flags.begin(), variables.begin(), variables.end());
    flags.insert(flags.begin(), "env");
    return run(flags).err;
  }
};

}  // namespace

TEST_CASE("messages: one error for all permutations, with paths from the working folder") {
  const Scratch folder;
  folder.write("game/baker.yaml", "shaders: {a.frag: {permutations: {N: [1, 2, 3]}}}\n");
  folder.write("game/a.frag", version + "#define BAD typo\n#include \"b.glsl\"\nvoid main() { f(); }\n");
  folder.write("game/b.glsl", "int f() { return N + BAD; }\n");
  const Outcome checked = folder.baker({"check", "-m", "game/baker.yaml", "--json"});
  CHECK(checked.err == R"(game/b.glsl:1:22: error: 'typo' : undeclared identifier
    1 | int f() { return N + BAD; }
      |                      ^~~
game/a.frag:3:10: note: included from here
game/a.frag:2:13: note: expanded from macro 'BAD'
    2 | #define BAD typo
      |             ^~~~
  in all 3 permutations of a.frag
)");
  CHECK(folder.baker({"bake", "-m", "game/baker.yaml", "-o", "out"}).err == checked.err);
  CHECK(json_at(checked.out, "/diagnostics/0/column") == "22");
  CHECK(json_at(checked.out, "/diagnostics/0/excerpt/marked") == "\"BAD\"");
  CHECK(json_at(checked.out, "/diagnostics/0/included_from/0/file") == "\"game/a.frag\"");
  CHECK(json_at(checked.out, "/diagnostics/0/notes/0/source_line") == "\"#define BAD typo\"");
}

TEST_CASE("messages: a cached warning shows the line as it is now") {
  const OneShader project("void main() { int two__bars; }\n");
  const auto bake = [&] { return project.baker({"bake", "-o", "out", "--json"}); };
  CHECK(bake().err.starts_with("a.frag:2:19: warning: 'two__bars'"));
  project.write("a.frag", version + "void main() { /* new */ int two__bars; }\n");
  const Outcome cached = bake();
  CHECK(json_at(cached.out, "/compiled") == "0");
  CHECK(cached.err.starts_with("a.frag:2:29: warning: 'two__bars'"));
  CHECK(cached.err.contains("/* new */"));
  CHECK(bake().err == cached.err);
}

TEST_CASE("messages: a missing include names what is close to it") {
  const auto [header, hint] = GENERATE(table<std::string, std::string>({
      {"\"outr.glsl\"", "; did you mean 'outer.glsl'?"},
      {"\"outer.h\"", "; did you mean 'outer.glsl'?"},
      {"<comon.glsl>", "; did you mean 'common.glsl'?"},
      {"\"light/spto.glsl\"", "; did you mean 'light/spot.glsl'?"},
      {"\"lihgt/spot.glsl\"", "; did you mean 'light/spot.glsl'?"},
      {"\"spot.glsl\"", "; did you mean 'light/spot.glsl'?"},
      {"<outr.glsl>", ""},
      {"\"fog.glsl\"", ""},
      {"\"/no/such/place.glsl\"", ""},
  }));
  const OneShader project("#include " + header + "\n");
  project.write("outer.glsl", "");
  project.write("lib/light/spot.glsl", "");
  const std::string text = project.check();
  CHECK(text.substr(0, text.find('\n')) ==
        "a.frag:2:10: error: '#include' : Cannot find or open include file " + header + hint);
}

TEST_CASE("messages: line 0 is shown, with its column") {
  const OneShader project("#line 0\nvoid main() { typo; }\n");
  CHECK(project.check({"--front-end=native"}).starts_with("a.frag:0:15: error: 'typo'"));
  CHECK(project.check({"--front-end=native", "--diagnostics-format=msvc"})
            .starts_with("a.frag(0,15): error: 'typo'"));
}

TEST_CASE("messages: a slip gets its suggestion though it starts many other names") {
  CHECK(OneShader("void main() { textur(1); }\n")
            .check({"--front-end=native"})
            .contains("; did you mean 'texture'?\n"));
}

TEST_CASE("messages: flags and variables choose the format and colour") {
  const OneShader project("#error no\n");
  const std::string msvc = "a.frag(2,1): error: '#error' : no\n";
  CHECK(project.check({"--diagnostics-format", "msvc"}).starts_with(msvc));
  CHECK(project.check({"-fdiagnostics-format=msvc"}).starts_with(msvc));
  CHECK(project.check({}, {"BAKER_DIAGNOSTICS_FORMAT=msvc"}).starts_with(msvc));
  CHECK(project.check({"--diagnostics-format=clang"}, {"BAKER_DIAGNOSTICS_FORMAT=msvc"})
            .starts_with("a.frag:2:1: "));
  CHECK(project.check({}, {"BAKER_DIAGNOSTICS_FORMAT=vi"})
            .starts_with("baker: warning: BAKER_DIAGNOSTICS_FORMAT"));

  CHECK_FALSE(project.check().contains('\x1B'));
  CHECK(project.check({"--color=always"}, {"NO_COLOR=1"}).contains('\x1B'));
  CHECK(project.check({"-fcolor-diagnostics"}).contains('\x1B'));
  CHECK(project.check({}, {"CLICOLOR_FORCE=1"}).contains('\x1B'));
  CHECK_FALSE(project.check({}, {"CLICOLOR_FORCE=1", "NO_COLOR=1"}).contains('\x1B'));
  CHECK_FALSE(project.check({"-fno-color-diagnostics"}, {"CLICOLOR_FORCE=1"}).contains('\x1B'));

  project.write("baker.yaml", "taget: vulkan1.2\n");
  CHECK(project.check({"--diagnostics-format=msvc"}).starts_with("baker.yaml(1,1): error: unknown key"));
}

TEST_CASE("messages: the glslc drop-in keeps glslang's text") {
  const OneShader project("void main() { float a = dot(vec3(1), sunn.direction); int two__bars; }\n");
  const auto glslc = [&] {
    return project
        .run({"env", "BAKER_DIAGNOSTICS_FORMAT=msvc", "CLICOLOR_FORCE=1", program_path("baker"), "glslc",
              "-c", "a.frag"})
        .err;
  };
  const std::string failed = glslc();
  CHECK(
      failed.starts_with("a.frag:2: error: 'sunn' : undeclared identifier\na.frag:2: error: 'direction' : "));
  CHECK_FALSE(failed.contains(" | "));
  project.write("a.frag", version + "#include \"lib/comon.glsl\"\n");
  CHECK(
      glslc().starts_with("a.frag:2: error: '#include' : Cannot find or open include file. for header name: "
                          "lib/comon.glsl\n1 error"));
}
