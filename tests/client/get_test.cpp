#include <catch2/catch.hpp>

#include "tests/client/project.hpp"

#ifndef _WIN32
#include "tests/client/background.hpp"
#endif

namespace baker::test {
namespace {

constexpr const char* glow = GlowProject::name;

Outcome get(const Scratch& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program_path("baker"), "get"});
  return folder.run(beside_daemon(folder, arguments));
}

TEST_CASE("get: it writes a binary and its reflection, and its status says what went wrong") {
  const GlowProject project;
  CHECK(get(project, {glow}).status == 1);
  const RunningDaemon daemon(project);
  const std::string binary = daemon.get("/v1/shaders/fx/glow?LIT=1").body;
  const std::string reflection = daemon.get("/v1/reflection/fx/glow?LIT=1").body;
  CHECK(get(project, {glow, "LIT=1"}).out == binary);
  CHECK(get(project, {glow, "LIT=1", "--reflection", "-"}).out == reflection);
  CHECK(get(project, {glow, "LIT=1", "-o", "a.spv", "--reflection", "a.json", "--json"})
            .out.starts_with("{\"bytes\": " + std::to_string(binary.size())));
  CHECK(project.read("a.json") == reflection);

  const Scratch elsewhere;
  const std::string url = "http://127.0.0.1:" + std::to_string(daemon.port());
  const auto get_with = [&](const std::string& token) {
    return elsewhere.run({"BAKER_TOKEN=" + token, program_path("baker"), "get", glow, "LIT=1", "--url", url});
  };
  CHECK(get_with(daemon.token()).out == binary);
  CHECK(get_with("wrong").status == 1);

  for (const char* wrong : {"LIT", "LIT=2", "--watch", "--manifest=none.yaml", "--token=secret"}) {
    INFO(wrong);
    CHECK(get(project, {glow, wrong}).status == 2);
  }

  project.edit("missing");
  const Outcome broken = get(project, {glow, "-o", "a.spv"});
  CHECK(broken.status == 1);
  CHECK(broken.err.contains("glöw #1.frag:4"));
  CHECK(project.read("a.spv") == binary);
}

TEST_CASE("get: it takes a backend") {
  const GlowProject project;
  project.write("baker.yaml",
                project.read("baker.yaml") + "backends: {vk: {format: spirv}, web: {format: essl}}");
  const RunningDaemon daemon(project);
  CHECK(get(project, {glow, "--backend=web"}).out == daemon.get("/v1/backends/web/shaders/fx/glow").body);
  CHECK(get(project, {glow, "--backend=metal"}).status == 2);
}

TEST_CASE("get: an error has its underline, its includes and its notes") {
  const Scratch project;
  project.write("baker.yaml", "shaders: {a.frag: }\n");
  project.write("a.frag", "#version 450\n#define BAD typo\n#include \"b.glsl\"\nvoid main() { f(); }\n");
  project.write("b.glsl", "int f() { return BAD; }\n");
  const RunningDaemon daemon(project);
  CHECK(get(project, {"a.frag", "-o", "a.spv"})
            .err.contains(R"(b.glsl:1:18: error: 'typo' : undeclared identifier
    1 | int f() { return BAD; }
      |                  ^~~
a.frag:3:10: note: included from here
a.frag:2:13: note: expanded from macro 'BAD'
    2 | #define BAD typo
      |             ^~~~
)"));
}

#ifndef _WIN32
TEST_CASE("get: --watch keeps a file at the last good binary") {
  const GlowProject project;
  const RunningDaemon daemon(project);
  Background watcher(project, {program_path("baker"), "get", glow, "-o", "a.spv", "--watch"});
  watcher.await(" bytes\n");
  project.edit("0.5", "vec4 added; vec4 tint;");
  watcher.await("with a new layout");
  const std::string good = daemon.get("/v1/shaders/fx/glow").body;
  project.edit("missing");
  watcher.await("does not compile");
  CHECK(project.read("a.spv") == good);
  CHECK(watcher.stop() == 0);
}
#endif

}  // namespace
}  // namespace baker::test
