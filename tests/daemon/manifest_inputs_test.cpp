// A project depends on more than its manifest's text, and the daemon follows all of it.
#include <catch2/catch.hpp>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {

TEST_CASE("serve: follows an included manifest") {
  const TintProject project;
  const std::string include = GENERATE("sub/more.yaml", "sub/*.yaml");
  project.write("baker.yaml", "include_dirs: lib\nshaders: {fx/tint: tint.frag}\ninclude: " + include);
  project.write("sub/more.yaml", "defines: {GAIN: 1.0, LIT: 0}");
  const RunningDaemon daemon(project);
  CHECK(daemon.get("/v1/shaders/fx/tint").body == project.freshly_baked(0));
  project.write("sub/more.yaml", "defines: {GAIN: 2.0, LIT: 0}");
  const std::string edited = daemon.get("/v1/shaders/fx/tint").body;
  CHECK(edited == project.freshly_baked(0));
  project.write("sub/new.yaml", "defines: {LIT: 1}");
  const std::string served = daemon.get("/v1/shaders/fx/tint").body;
  CHECK(served == project.freshly_baked(0));

  status_with(daemon, "failed", 0);
  project.write("sub/more.yaml", "defines: {GAIN: wrong, LIT: 0}");
  status_with(daemon, "failed", 1);
}

TEST_CASE("serve: follows a change of #pragma shader_stage, and has the flags of a bake") {
  const Scratch folder;
  const auto write_source = [&](const std::string& stage) {
    folder.write("a.glsl", "#version 450\n#pragma shader_stage(" + stage +
                               ")\nlayout(location = 0) out float x;\nvoid main() { x = A + B; }\n");
  };
  folder.write("baker.yaml", "shaders: {a: a.glsl}\nprofiles: {p: {defines: {A: 1}}, q: {defines: {A: 2}}}");
  write_source("fragment");
  const RunningDaemon daemon(folder, "", "--profile p --profile q -D B=3");
  for (const char* stage : {"fragment", "vertex", "fragment"}) {
    write_source(stage);
    const std::string served = daemon.get("/v1/shaders/a").body;
    REQUIRE(folder.baker({"bake", "--no-cache", "-o", "out", "-DA=2", "-DB=3"}).status == 0);
    CHECK(served == folder.read("out/a/0.spv"));
  }
  CHECK(folder
            .run(beside_daemon(folder,
                               {program_path("baker"), "get", "a", "--profile", "p,q", "-o", "got.spv"}))
            .status == 0);
  CHECK(folder.read("got.spv") == folder.read("out/a/0.spv"));
}

}  // namespace baker::test
