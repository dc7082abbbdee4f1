#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/harness/running_daemon.hpp"

namespace baker::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::string_view manifest = R"(
include_dirs: [first, lib]
shaders:
  fx/tint:
    source: tint.frag
    permutations: {LIT: bool, GAIN: ["1.0", "2.0 + 1.0", "4.0"]}
    exclude: "LIT && GAIN == 4.0"
)";

constexpr std::string_view source = R"(#version 450
#include "colour.glsl"
layout(location = 0) out vec4 result;
void main() {
  result = colour() * (GAIN);
#if LIT
  result += 1.0;
#endif
}
)";

std::string colour(int red) { return fmt::format("vec4 colour() {{ return vec4({}.5, 0, 0, 1); }}\n", red); }

struct TintProject : Scratch {
  TintProject() {
    write("baker.yaml", manifest);
    write("tint.frag", source);
    write("lib/colour.glsl", colour(1));
  }

  /// By another route, from the files as they are now.
  std::string freshly_baked(int index) const {
    REQUIRE(baker({"bake", "--no-cache", "-o", "out"}).status == 0);
    return read(fmt::format("out/fx/tint/{}.spv", index));
  }
};

json body_of(const Reply& reply) { return json::parse(reply.body); }

/// Asks only for the status, so whatever it waits for is the work of the background.
json status_with(const RunningDaemon& daemon, const char* member, int value) {
  json status;
  for (int attempt = 0; attempt < 6000; ++attempt) {
    status = body_of(daemon.get("/v1/status"));
    if (status["state"] == "idle" && status[member] == value) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw std::runtime_error("the status stayed at " + status.dump());
}

}  // namespace

TEST_CASE("serve: after an include is saved, the next request gets the changed binary") {
  const TintProject project;
  const RunningDaemon daemon(project);
  const std::string target = "/v1/shaders/fx/tint?LIT=1&GAIN=2.0+%2B%201.0";
  const Reply before = daemon.get(target);
  REQUIRE(before.status == 200);
  CHECK(before.body == project.freshly_baked(3));
  CHECK(daemon.get("/v1/shaders/fx%2Ftint").body == project.read("out/fx/tint/0.spv"));
  const std::string if_changed = "If-None-Match: " + before.header("ETag") + "\r\n";

  project.write("lib/colour.glsl", "// A comment changes nothing.\n" + colour(1));
  const Reply same = daemon.get(target, if_changed);
  CHECK(same.status == 304);
  CHECK(same.body.empty());

  project.write("lib/colour.glsl", colour(2));
  const Reply after = daemon.get(target, if_changed);
  CHECK(after.status == 200);
  CHECK(after.header("ETag") != before.header("ETag"));
  CHECK(after.body != before.body);
  CHECK(after.body == project.freshly_baked(3));
}

TEST_CASE("serve: saves that keep the size and the time are never answered with the old binary") {
  const TintProject project;
  const RunningDaemon daemon(project);
  const std::string file = project.path("lib/colour.glsl");
  const fs::file_time_type time = fs::last_write_time(file);
  for (int step = 0; step < 30; ++step) {
    const int red = 2 + step % 7;
    std::ofstream(file) << colour(red);
    fs::last_write_time(file, time);
    const float value = static_cast<float>(red) + 0.5f;
    const std::string_view constant(reinterpret_cast<const char*>(&value), sizeof value);
    CAPTURE(step);
    CHECK(daemon.get("/v1/shaders/fx/tint").body.contains(constant));
  }
}

TEST_CASE("serve: clients that ask at once each get their own permutation") {
  const TintProject project;
  const std::string expected[] = {project.freshly_baked(0), project.read("out/fx/tint/1.spv")};
  const RunningDaemon daemon(project);
  std::vector<std::future<Reply>> replies;
  for (int client = 0; client < 24; ++client) {
    replies.push_back(std::async(std::launch::async, [&daemon, client] {
      return daemon.get(fmt::format("/v1/shaders/fx/tint?LIT={}", client % 2));
    }));
  }
  for (int client = 0; client < 24; ++client) CHECK(replies[client].get().body == expected[client % 2]);
}

TEST_CASE("serve: the background follows edits, errors and a header that shadows another") {
  const TintProject project;
  const RunningDaemon daemon(project);
  CHECK(status_with(daemon, "permutations", 5)["compiled"] == 5);

  project.write("lib/colour.glsl", colour(2));
  status_with(daemon, "compiled", 10);
  const Outcome bake = project.baker({"bake", "--cache", "cache.db", "--json", "-o", "out"});
  CHECK(json::parse(bake.out)["compiled"] == 0);

  project.write("first/colour.glsl", "\nvec4 colour() { return missing; }\n");
  const json problem = status_with(daemon, "failed", 5)["diagnostics"][0];
  CHECK(problem["file"] == "first/colour.glsl");
  CHECK(problem["line"] == 2);
  CHECK(project.read("daemon.log").contains("first/colour.glsl:2"));
  const Reply failure = daemon.get("/v1/shaders/fx/tint");
  CHECK(failure.status == 422);
  CHECK(body_of(failure)["diagnostics"][0]["message"] == problem["message"]);

  fs::remove_all(project.path("first"));
  CHECK(status_with(daemon, "failed", 0)["diagnostics"].empty());
  CHECK(daemon.get("/v1/shaders/fx/tint").body == project.read("out/fx/tint/0.spv"));
}

TEST_CASE("serve: a manifest applies live, and a broken one leaves the last good one in force") {
  const TintProject project;
  project.write("more/one.comp", "#version 450\nvoid main() {}\n");
  const RunningDaemon daemon(project);
  const json axes = body_of(daemon.get("/v1/shaders"))["shaders"][0]["axes"];
  CHECK(axes[0] == json::parse(R"({"name": "LIT", "kind": "bool", "values": ["0", "1"], "default": "0"})"));
  CHECK(daemon.get("/v1/shaders/more/one.comp").status == 404);

  const std::string with_glob = std::string(manifest) + "  more: more/*.comp\n";
  project.write("baker.yaml", with_glob);
  CHECK(daemon.get("/v1/shaders/more/one.comp").status == 200);
  status_with(daemon, "permutations", 6);
  project.write("more/two.comp", project.read("more/one.comp"));
  status_with(daemon, "permutations", 7);

  project.write("baker.yaml", "taget: vulkan1.2\n" + with_glob);
  const json broken = body_of(daemon.get("/v1/status"))["manifest"];
  CHECK(broken["valid"] == false);
  CHECK(broken["diagnostics"].dump().contains("unknown key 'taget'; did you mean 'target'?"));
  CHECK(daemon.get("/v1/shaders/more/two.comp").status == 200);

  project.write("baker.yaml", std::string(manifest) + "  gone: gone.comp\n  added: more/one.comp\n");
  CHECK(daemon.get("/v1/shaders/gone").status == 422);
  CHECK(daemon.get("/v1/shaders/added").status == 200);

  project.write("baker.yaml", manifest);
  CHECK(status_with(daemon, "permutations", 5)["manifest"]["valid"] == true);
}

TEST_CASE("serve: a wrong request is refused with the reason") {
  const TintProject project;
  const RunningDaemon daemon(project);
  const auto refusal = [&](const std::string& target) {
    const Reply reply = daemon.get(target);
    return fmt::format("{} {}", reply.status, body_of(reply)["error"].get<std::string>());
  };
  CHECK(refusal("/v1/shaders/fx/tnit") == "404 unknown shader 'fx/tnit'; did you mean 'fx/tint'?");
  CHECK(refusal("/v1/shaders/fx/tint?lit=1") == "400 unknown axis 'lit'; did you mean 'LIT'?");
  CHECK(refusal("/v1/shaders/fx/tint?LIT=%22%") == "400 axis LIT has no value '\"%'; choose from 0, 1");
  CHECK(refusal("/v1/shaders/fx/tint?LIT=1&LIT=0") == "400 axis LIT is given twice");
  CHECK(refusal("/v1/shaders/fx/tint?LIT=1&GAIN=4.0") ==
        "404 the manifest leaves out this permutation of fx/tint: LIT=1 GAIN=4.0");
  CHECK(refusal("/v1/shaders/../../tint.frag").starts_with("404 unknown shader"));
  CHECK(refusal("/v2/status") == "404 there is no route '/v2/status'");
  CHECK(daemon.send("POST /v1/status HTTP/1.0\r\nAuthorization: Bearer " + daemon.token() + "\r\n\r\n")
            .status == 405);
  CHECK(daemon.send("nonsense\r\n\r\n").status == 400);
  CHECK(daemon.get("/v1/status", "X-Long: " + std::string(33000, 'x') + "\r\n").status == 431);
}

TEST_CASE("serve: every request needs the token, which only the user can read") {
  const TintProject project;
  const std::string chosen = GENERATE("", "a-token");
  RunningDaemon daemon(project, chosen);
  CHECK((chosen.empty() ? daemon.token().size() == 32 : daemon.token() == chosen));
  CHECK(fs::status(daemon.address_file()).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  for (const std::string& given :
       {std::string(), daemon.token() + "x", std::string(daemon.token().size(), 'x')}) {
    CHECK(daemon.send("GET /v1/shaders HTTP/1.0\r\nAuthorization: Bearer " + given + "\r\n\r\n").status ==
          401);
  }
  // Two requests on one connection: the token of the first does not count for the second.
  const Reply both = daemon.send("HEAD /v1/status HTTP/1.1\r\nAuthorization: Bearer " + daemon.token() +
                                 "\r\n\r\nGET /v1/status HTTP/1.0\r\n\r\n");
  CHECK(both.status == 200);
  CHECK(both.body.starts_with("HTTP/1.1 401"));

  CHECK(daemon.stop() == 0);
  CHECK_FALSE(fs::exists(daemon.address_file()));
  CHECK_FALSE(project.read("daemon.log").contains(daemon.token()));
}

TEST_CASE("serve: does not start on a public address, a port in use or a broken manifest") {
  const TintProject project;
  const RunningDaemon daemon(project);
  const Outcome taken = project.baker({"serve", "--listen", fmt::format("localhost:{}", daemon.port())});
  CHECK(taken.status == 1);
  CHECK(taken.err.contains("in use"));

  project.write("baker.yaml", "shaders: [");
  const Outcome broken = project.baker({"serve"});
  CHECK(broken.status == 2);
  CHECK(broken.err.starts_with("baker.yaml:"));
  // The manifest stays broken, so that nothing would listen even if the address were let through.
  for (const char* address : {"0.0.0.0:0", "[::]:0"}) {
    CHECK(project.baker({"serve", "--listen", address}).err.contains("is not a loopback address"));
    CHECK(project.baker({"serve", "--listen", address, "--insecure"}).err.starts_with("baker.yaml:"));
  }
  CHECK(project.baker({"serve", "--listen", ":0"}).err.contains("neither a numeric address"));
  CHECK(project.baker({"serve", "--tls-key", "key.pem"}).err.contains("go together"));
  CHECK(project.baker({"serve", "--listen", "127.0.0.1:99999"}).err.contains("is not HOST:PORT"));
}

}  // namespace baker::test
