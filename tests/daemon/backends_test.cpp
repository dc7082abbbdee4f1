#include <catch2/catch.hpp>
#include <set>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {
namespace {

struct TwoBackends : TintProject {
  TwoBackends() {
    write("baker.yaml",
          read("baker.yaml") + "backends: {web: {format: essl, only: '!LIT'}, vulkan: {format: spirv}}");
  }
};

TEST_CASE("serve: each backend has its routes, and the plain routes are those of SPIR-V") {
  const TwoBackends project;
  const RunningDaemon daemon(project);
  REQUIRE(project.baker({"bake", "--no-cache", "--reflection", "-o", "out"}).status == 0);
  const Reply code = daemon.get("/v1/backends/web/shaders/fx/tint?GAIN=4.0");
  CHECK(code.body == project.read("out/web/fx/tint/4.glsl"));
  CHECK(code.header("Baker-Format") == "essl");
  CHECK(daemon.get("/v1/backends/web/reflection/fx/tint?GAIN=4.0").body ==
        project.read("out/web/fx/tint/4.json"));
  CHECK(daemon.get("/v1/shaders/fx/tint?LIT=1").body == project.read("out/vulkan/fx/tint/1.spv"));

  CHECK(body_of(daemon.get("/v1/backends"))["backends"][0] == json{{"name", "web"}, {"format", "essl"}});
  CHECK(body_of(daemon.get("/v1/shaders"))["shaders"][0]["backends"] == json::array({"web", "vulkan"}));
  status_with(daemon, "permutations", 8);
  CHECK(body_of(daemon.get("/v1/backends/web/permutations/fx/tint"))["permutations"].size() == 3);
  for (const char* missing :
       {"web/shaders/fx/tint?LIT=1", "metal/shaders/fx/tint", "metal/shaders", "web/status"})
    CHECK(daemon.get(std::string("/v1/backends/") + missing).status == 404);
}

TEST_CASE("events: each names its backend, and what only one backend lacks fails only that one") {
  const TwoBackends project;
  const RunningDaemon daemon(project);
  status_with(daemon, "permutations", 8);
  EventStream stream(daemon);
  stream.next();
  project.write("lib/colour.glsl", "vec4 colour() { return vec4(bitCount(int(gl_FragCoord.x))); }\n");
  std::multiset<std::string> told;
  for (const Event& each : stream.until_idle()) told.insert(each.data.value("backend", "") + ' ' + each.type);
  CHECK(told.count("vulkan changed") == 5);
  CHECK(told.count("web failed") == 3);
  CHECK(told.size() == 8);
  CHECK(daemon.get("/v1/backends/web/shaders/fx/tint").status == 422);
}

TEST_CASE("serve: pages of an allowed site may read its answers, and still need the token") {
  const TintProject project;
  const RunningDaemon daemon(project, "", "--allow-origin http://localhost:8000");
  const auto without_token = [&](const std::string& method, const std::string& origin) {
    return daemon.send(method + " /v1/shaders/fx/tint HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" +
                       "Origin: " + origin + "\r\n\r\n");
  };
  const Reply preflight = without_token("OPTIONS", "http://localhost:8000");
  CHECK(preflight.status == 200);
  CHECK(preflight.header("Access-Control-Allow-Headers").contains("Authorization"));
  CHECK(without_token("GET", "http://localhost:8000").status == 401);
  CHECK(without_token("OPTIONS", "http://localhost:8001").status == 403);

  const Reply allowed = daemon.get("/v1/shaders/fx/tint", "Origin: http://localhost:8000\r\n");
  CHECK(allowed.body == project.freshly_baked(0));
  CHECK(allowed.header("Access-Control-Allow-Origin") == "http://localhost:8000");
  const Reply other = daemon.get("/v1/shaders/fx/tint", "Origin: http://localhost:8001\r\n");
  CHECK(other.status == 403);
  CHECK_FALSE(other.head.contains("Access-Control"));
}

}  // namespace
}  // namespace baker::test
