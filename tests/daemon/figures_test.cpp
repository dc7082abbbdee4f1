// The figures that the live page shows.
#include <catch2/catch.hpp>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {
namespace {

/// Nothing reads UNUSED, so its 10 permutations need 5 compiles.
struct SharedCompiles : TintProject {
  SharedCompiles() {
    write("baker.yaml", std::string(tint_manifest).insert(tint_manifest.find("LIT: bool"), "UNUSED: bool, "));
  }
};

json permutations_of(const RunningDaemon& daemon, const std::string& shader) {
  return body_of(daemon.get("/v1/permutations/" + shader))["permutations"];
}

TEST_CASE("figures: a shared compile counts once, also after a restart") {
  const SharedCompiles project;
  json before;
  {
    RunningDaemon daemon(project);
    const json status = status_with(daemon, "permutations", 10);
    CHECK(status["compiled"] == 5);
    CHECK(status["cache"] ==
          json{{"hits", 5}, {"misses", 5}, {"unique_hits", 0}, {"unique_misses", 5}, {"faults", 0}});
    before = permutations_of(daemon, "fx/tint");
    for (size_t at = 0; at < 10; ++at) {
      CHECK(before[at]["compile"] == at / 2);
      CHECK(before[at]["seconds"] > 0);
    }
    // On Windows the daemon is killed, and may not have written the cache yet.
    REQUIRE(project.baker({"bake", "--cache", "cache.db", "-o", "out"}).status == 0);
    daemon.stop();
  }
  const RunningDaemon daemon(project);
  CHECK(status_with(daemon, "permutations", 10)["cache"] ==
        json{{"hits", 10}, {"misses", 0}, {"unique_hits", 5}, {"unique_misses", 0}, {"faults", 0}});
  const json after = permutations_of(daemon, "fx/tint");
  for (size_t at = 0; at < 10; ++at) CHECK(after[at]["compile"] == before[at]["compile"]);
}

TEST_CASE("figures: a failure is a cache miss") {
  const TintProject project;
  REQUIRE(project.baker({"bake", "--cache", "cache.db", "-o", "out"}).status == 0);
  const RunningDaemon daemon(project);
  status_with(daemon, "permutations", 5);
  project.write("lib/colour.glsl", GENERATE("vec4 colour() { return typo; }\n", "#error no colour\n"));
  const json cache = status_with(daemon, "failed", 5)["cache"];
  CHECK(cache["hits"] == 5);
  CHECK(cache["unique_hits"] == 5);
  // The daemon may also have seen the file while it was half written.
  CHECK(cache["misses"] >= 5);
  CHECK(cache["unique_misses"] >= 5);
}

TEST_CASE("figures: while paused, the status tells what waits and what is outdated") {
  const TintProject project;
  project.write("lib/colour.glsl", "vec4 colour() { return typo; }\n");
  project.write("broken.frag", "#version 450\n#error always\n");
  project.write("baker.yaml", project.read("baker.yaml") + "  broken: broken.frag\n");
  const RunningDaemon daemon(project);
  CHECK(status_with(daemon, "failed", 6)["waiting"] == 0);
  daemon.post("/v1/pause");

  project.write("lib/colour.glsl", colour(2));
  json status = status_with(daemon, "waiting", 5, "paused");
  CHECK(status["outdated"] == 5);
  REQUIRE(status["diagnostics"].size() >= 2);
  for (const json& each : status["diagnostics"])
    CHECK(each.contains("outdated") == (each["affects"][0]["shader"] == "fx/tint"));
  CHECK(permutations_of(daemon, "fx/tint")[0]["state"] == "waiting");
  CHECK(permutations_of(daemon, "fx/tint")[0]["last_state"] == "failed");

  project.write("baker.yaml", project.read("baker.yaml") + "  added: broken.frag\n");
  CHECK(status_with(daemon, "waiting", 7, "paused")["outdated"] == 6);
  CHECK(permutations_of(daemon, "added") ==
        json::array({{{"index", 0}, {"state", "waiting"}, {"bytes", 0}, {"seconds", 0}}}));

  daemon.post("/v1/resume");
  status = status_with(daemon, "waiting", 0);
  CHECK(status["outdated"] == 0);
  CHECK(status["failed"] == 2);
  CHECK_FALSE(status["diagnostics"][0].contains("outdated"));
}

TEST_CASE("figures: an error in the manifest has its source line") {
  const TintProject project;
  const RunningDaemon daemon(project);
  const auto error_in = [&](const std::string& text) {
    project.write("baker.yaml", text);
    return body_of(daemon.get("/v1/status"))["manifest"]["diagnostics"][0];
  };
  const std::string rest(tint_manifest);
  CHECK(error_in("colour: red\r\n" + rest)["excerpt"] ==
        json{{"before", ""}, {"marked", "colour"}, {"after", ": red"}});
  CHECK(error_in("colour: blue\n" + rest)["source_line"] == "colour: blue");
  CHECK(error_in("# note\rcolour: green\r" + rest)["source_line"] == "colour: green");
  CHECK(error_in("\xEF\xBB\xBF'a key': 1\n" + rest)["excerpt"]["marked"] == "'a key'");
  CHECK(body_of(daemon.get("/v1/check"))["diagnostics"][0]["source_line"] == "'a key': 1");
  CHECK(error_in("shaders: {\n")["severity"] == "error");  // Its place is past the last line.
}

}  // namespace
}  // namespace baker::test
