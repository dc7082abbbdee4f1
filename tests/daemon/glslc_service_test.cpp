#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {
namespace {

Outcome glslc(const Scratch& folder, int value, const char* flag = "-O") {
  folder.write("a.vert", "#version 450\nvoid main() { gl_Position = vec4(" + std::to_string(value) +
                             (value < 0 ? " + x" : "") + "); }");
  return folder.run(beside_daemon(folder, {program_path("baker-glslc"), flag, "a.vert", "-o-"}));
}

int compiled_by(const RunningDaemon& daemon) { return body_of(daemon.get("/v1/status")).at("compiled"); }

TEST_CASE("glslc service: a miss of baker-glslc runs in a daemon that has no manifest, and a hit nowhere") {
  const Scratch folder;
  RunningDaemon daemon(folder);
  const Outcome served = glslc(folder, 1);
  CHECK(served.status == 0);
  CHECK(compiled_by(daemon) == 1);
  CHECK((glslc(folder, 1).out == served.out));
  CHECK((folder.baker({"glslc", "--no-cache", "-O", "a.vert", "-o-"}).out == served.out));
  CHECK(glslc(folder, 2, "--no-cache").status == 0);
  CHECK(compiled_by(daemon) == 1);
  CHECK(glslc(folder, -1).err.starts_with("a.vert:2: error: 'x' : undeclared identifier"));
  CHECK(compiled_by(daemon) == 2);
  if (is_windows) return;  // There, `stop` kills it.
  CHECK(daemon.stop() == 0);
  CHECK(std::filesystem::is_empty(folder.path("run/shader-baker/workers")));
}

TEST_CASE("glslc service: a daemon that is stopped or dead costs only time") {
  const Scratch folder;
  RunningDaemon daemon(folder);
#ifndef _WIN32
  ::kill(daemon.process(), SIGSTOP);
  CHECK(glslc(folder, 1).status == 0);
  ::kill(daemon.process(), SIGKILL);
#endif
  daemon.stop();
  CHECK(glslc(folder, 2).status == 0);
  CHECK(std::filesystem::is_empty(folder.path("run/shader-baker/workers")));
}

TEST_CASE("serve: a manifest may come later, unless it was named") {
  const Scratch folder;
  CHECK(folder.baker({"serve", "-m", "baker.yaml"}).status == 2);
  const RunningDaemon daemon(folder);
  CHECK(body_of(daemon.get("/v1/shaders")).at("shaders").empty());
  folder.write("a.vert", "#version 450\nvoid main() {}");
  folder.write("baker.yaml", "shaders: {a: a.vert}");
  CHECK(daemon.get("/v1/shaders/a").status == 200);
}

}  // namespace
}  // namespace baker::test
