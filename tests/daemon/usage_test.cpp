#include <catch2/catch.hpp>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {

TEST_CASE("usage: the daemon records what clients ask for, and not what it bakes in the background") {
  const TintProject project;
  const std::string heading = "{\"generator\": \"baker\", \"kind\": \"usage\", \"version\": 1}\n";
  const std::string lit = "{\"shader\": \"fx/tint\", \"values\": {\"GAIN\": \"1.0\", \"LIT\": \"1\"}}\n";
  const std::string bright =
      "{\"shader\": \"fx/tint\", \"values\": {\"GAIN\": \"2.0 + 1.0\", \"LIT\": \"0\"}}\n";
  const auto usage = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {program_path("baker"), "usage"});
    return project.run(beside_daemon(project, words));
  };
  CHECK(usage({"save", "-o", "play.usage"}).err.contains("no request is on record"));
  {
    const RunningDaemon daemon(project);
    CHECK(daemon.get("/v1/shaders/fx/tint?LIT=on").status == 200);
    CHECK(daemon.get("/v1/shaders/fx/tint?LIT=1&GAIN=4.0").status == 404);
    status_with(daemon, "failed", 0);
    CHECK(daemon.get("/v1/usage").body == heading + lit);
  }
  const RunningDaemon daemon(project);
  CHECK(daemon.get("/v1/reflection/fx/tint?GAIN=2.0+%2B+1.0").status == 200);
  CHECK(usage({"save", "-o", "play.usage"}).out == "play.usage: 2 permutations, 2 new\n");
  CHECK(project.read("play.usage") == heading + lit + bright);
  CHECK(project.baker({"list", "--usage", "play.usage", "--count"}).out.contains("2 permutations of 6"));

  // An answer from memory is recorded too.
  CHECK(usage({"clear"}).status == 0);
  CHECK(daemon.get("/v1/usage").body == heading);
  CHECK(daemon.get("/v1/shaders/fx/tint?GAIN=2.0+%2B+1.0").status == 200);
  CHECK(daemon.get("/v1/usage").body == heading + bright);
}

}  // namespace baker::test
