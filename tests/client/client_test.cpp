#include <sys/wait.h>

#include <array>
#include <baker/client.hpp>
#include <catch2/catch.hpp>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <optional>
#include <thread>

#include "tests/client/background.hpp"
#include "tests/client/project.hpp"
#include "tests/link/water.hpp"

namespace baker::test {
namespace {

using client::Client;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr uint32_t timeout_ms = 60'000;
constexpr const char* glow = GlowProject::name;

/// Its clients see only its own daemons.
struct Project : GlowProject {
  Project() {
    ::setenv("XDG_RUNTIME_DIR", path("run").c_str(), 1);
    ::unsetenv("BAKER_URL");
    ::unsetenv("BAKER_TOKEN");
  }

  Client client(const char* profile = nullptr) const {
    const std::string file = path("baker.yaml");
    client::Options options;
    options.manifest = file.c_str();
    options.profile = profile;
    client::Result<Client> made = Client::create(options);
    REQUIRE(made);
    return std::move(made.value);
  }
};

client::Result<Client> client_at(const std::string& url, const char* token) {
  client::Options options;
  options.url = url.c_str();
  options.token = token;
  return Client::create(options);
}

/// 0 for a success.
int kind_of(const auto& result) { return result ? 0 : result.error->kind; }

std::string code_of(const BakerShader* shader) {
  REQUIRE(shader != nullptr);
  return {reinterpret_cast<const char*>(shader->code), shader->code_size};
}

std::string served(const RunningDaemon& daemon, const std::string& query = "") {
  return daemon.get("/v1/shaders/fx/glow" + query).body;
}

/// The next event but for progress must be of this kind.
const BakerEvent& expect(Client& client, BakerEventKind kind) {
  const BakerEvent* event = nullptr;
  do {
    event = client.wait(timeout_ms);
    REQUIRE(event != nullptr);
  } while (event->kind == BAKER_EVENT_PROGRESS);
  INFO((event->error ? event->error->message : "no error"));
  REQUIRE(event->kind == kind);
  return *event;
}

TEST_CASE("client: it finds the daemon of its manifest and profile, and fetches a matching pair") {
  const Project project;
  const Client client = project.client();
  CHECK(kind_of(client.fetch(glow)) == BAKER_ERROR_NO_DAEMON);

  const RunningDaemon plain(project);
  CHECK(kind_of(project.client("editor").fetch(glow)) == BAKER_ERROR_NO_DAEMON);
  const RunningDaemon editor(project, "", "--profile editor");
  CHECK(code_of(project.client("editor").fetch(glow).value.get()) == served(editor));
  CHECK(served(editor) != served(plain));

  const client::Shader shader = client.fetch({glow, {{"LIT", "true"}, {"GAIN", Project::odd_value}}}).value;
  const std::string query = "?LIT=1&GAIN=7+%25+4+%2B+(6+%26+3)";
  const Reply reflection = plain.get("/v1/reflection/fx/glow" + query);
  CHECK(code_of(shader.get()) == served(plain, query));
  CHECK(code_of(shader.get()) != served(plain, "?LIT=1"));
  CHECK(shader->reflection == reflection.body);
  CHECK(shader->tag == reflection.header("ETag"));
  CHECK(shader->layout == reflection.header("Baker-Layout"));
  CHECK(baker_shader_artifact(shader.get(), BAKER_FORMAT_SPIRV)->data == shader->code);
  CHECK(baker_shader_artifact(shader.get(), BAKER_FORMAT_REFLECTION)->size == reflection.body.size());
  CHECK(baker_shader_artifact(shader.get(), BAKER_FORMAT_DXIL) == nullptr);

  // A key from an older header may have its axes in another order, or one that the manifest has lost.
  CHECK(code_of(client.fetch({glow, {{"GAIN", Project::odd_value}, {"LIT", "1"}}}).value.get()) ==
        code_of(shader.get()));
  CHECK(kind_of(client.fetch({glow, {{"LIT", "1"}, {"GONE", "0"}}})) == BAKER_ERROR_NOT_FOUND);
}

TEST_CASE("client: it fetches and follows the backend of its options, which an older caller lacks") {
  const Project project;
  project.write("baker.yaml",
                project.read("baker.yaml") + "backends: {metal: {format: msl}, vk: {format: spirv}}");
  const RunningDaemon daemon(project);
  const std::string manifest = project.path("baker.yaml");
  client::Options options;
  options.manifest = manifest.c_str();
  options.backend = "metal";
  Client metal = Client::create(options).value;
  const client::Watch watch = metal.watch({glow}).value;
  expect(metal, BAKER_EVENT_CONNECTED);
  CHECK(baker_shader_artifact(expect(metal, BAKER_EVENT_CHANGED).shader, BAKER_FORMAT_MSL) != nullptr);
  project.edit("0.75");
  CHECK(code_of(expect(metal, BAKER_EVENT_CHANGED).shader).contains("0.75"));

  options.backend = "gone";
  CHECK(kind_of(Client::create(options).value.fetch(glow)) == BAKER_ERROR_NOT_FOUND);
  options.size = offsetof(BakerOptions, backend);
  CHECK(code_of(Client::create(options).value.fetch(glow).value.get()) ==
        daemon.get("/v1/backends/vk/shaders/fx/glow").body);
}

/// Whether the vertex shader has an output for each input of the fragment shader.
bool fit_together(const client::Watch& vertex, const client::Watch& fragment) {
  const auto list = [](const client::Watch& watch, const char* name) {
    return json_at(watch.shader()->reflection, name);
  };
  return std::ranges::all_of(std::array{"\"foam\"", "\"spray\"", "\"tint\""}, [&](const char* name) {
    return list(vertex, "/outputs").contains(name) == list(fragment, "/inputs").contains(name);
  });
}

TEST_CASE("client: linked stages change together, however fast the edits come, and wait for one that fails") {
  const Project project;
  const Water water;
  for (const char* file : {"baker.yaml", "water.vert", "water.frag"}) project.write(file, water.read(file));
  const auto save = [&](const std::string& line) {
    std::string source = water.read("water.frag");
    project.write("saving", source.insert(source.rfind('}'), line));
    std::filesystem::rename(project.path("saving"), project.path("water.frag"));
  };
  const RunningDaemon daemon(project);
  Client client = project.client();
  const client::Watch vertex = client.watch({"water.vert"}).value;
  const client::Watch fragment = client.watch({"water.frag"}).value;
  expect(client, BAKER_EVENT_CONNECTED);
  while (!vertex.shader() || !fragment.shader()) expect(client, BAKER_EVENT_CHANGED);
  while (client.poll() != nullptr) {
  }

  save("colour += spray;");
  CHECK(expect(client, BAKER_EVENT_CHANGED).more_stages_follow);
  CHECK(fit_together(vertex, fragment));
  CHECK(std::string_view(vertex.shader()->reflection).contains("spray"));
  CHECK_FALSE(expect(client, BAKER_EVENT_CHANGED).more_stages_follow);

  const std::jthread editor([&] {
    const char* lines[] = {"colour += foam;", "wrong;", "", "colour += spray;"};
    for (int edit = 0; edit < 80; ++edit) {
      save(lines[edit % 4]);
      std::this_thread::sleep_for(std::chrono::milliseconds(edit % 7 * 6));
    }
    save("colour += foam * spray;");
  });
  for (bool is_last = false; !is_last;) {
    REQUIRE(client.wait(timeout_ms) != nullptr);
    REQUIRE(fit_together(vertex, fragment));
    const std::string outputs = vertex.shader()->reflection;
    is_last = outputs.contains("foam") && outputs.contains("spray");
  }
}

TEST_CASE("client: a group that is no longer linked does not hold back the one that takes its number") {
  const Project project;
  const Water water;
  for (const std::string name : {"a", "b"}) {
    for (const char* stage : {".vert", ".frag"})
      project.write(name + stage, water.read(std::string("water") + stage));
  }
  const auto link_first_group = [&](const std::string& link) {
    project.write("baker.yaml",
                  "shaders: {a.vert: {}, a.frag: {}, b.vert: {}, b.frag: {}}\n"
                  "defines: {DEEP: 0, FOAM: 0}\n"
                  "groups: {a: {stages: [a.vert, a.frag], link: " +
                      link + "}, b: {stages: [b.vert, b.frag], link: true}}\n");
  };
  link_first_group("true");
  const RunningDaemon daemon(project);
  Client client = project.client();
  std::vector<client::Watch> watches;
  for (const char* name : {"a.vert", "a.frag", "b.vert", "b.frag"})
    watches.push_back(client.watch(name).value);
  const auto await = [&](size_t at, const char* varying) {
    while (!watches[at].shader() || !std::string_view(watches[at].shader()->reflection).contains(varying))
      REQUIRE(client.wait(timeout_ms) != nullptr);
  };
  for (size_t at = 0; at < watches.size(); ++at) await(at, "uv");

  link_first_group("false");
  await(0, "spray");
  CHECK(fit_together(watches[0], watches[1]));
  std::string source = water.read("water.frag");
  project.write("b.frag", source.insert(source.rfind('}'), "colour += spray;"));
  await(2, "spray");
  CHECK(fit_together(watches[2], watches[3]));
}

TEST_CASE("client: it never gets another project's binary, however links and folders move") {
  const Project project;
  const auto shell = [&](const char* command) { REQUIRE(project.run({"sh", "-ec", command}).status == 0); };
  const auto get = [&](const std::string& folder) {
    return project.run(
        beside_daemon(project, {program_path("baker"), "get", glow, "-m", folder + "/baker.yaml"}));
  };
  shell("mkdir a; cp gl*.frag a; ln -s ../baker.yaml a; cp -a a b; sed -i s/0.25/0.75/ b/gl*.frag");

  SECTION("two projects link to one manifest, and a link leads to one and then the other") {
    shell("ln -s a current");
    const RunningDaemon daemon(project, "", "-m current/baker.yaml");
    const std::string of_a = served(daemon);
    CHECK(get("current").out == of_a);
    CHECK(get("b").err.contains("no daemon serves"));
    shell("ln -sfn b current");
    CHECK(get("a").out == of_a);
    CHECK(get("current").err.contains("no daemon serves"));
  }
  SECTION("another checkout takes the place of the daemon's working folder") {
    const RunningDaemon daemon(project, "", "", R"(sh -c 'cd a && exec "$0" "$@"')");
    const std::string before = get("a").out;
    // The daemon's cache is in `a`, so it would make that folder again if it ran between the two moves.
    ::kill(daemon.process(), SIGSTOP);
    shell("mv a old; mv b a");
    ::kill(daemon.process(), SIGCONT);
    const Outcome baked = project.baker({"bake", "-m", "a/baker.yaml", "-o", "out"});
    INFO(baked.err);
    REQUIRE(baked.status == 0);
    CHECK(get("a").out == project.read("out/fx/glow/0.spv"));
    CHECK(get("a").out != before);
  }
}

TEST_CASE("client: each failure has its kind, and a compile error has its diagnostics") {
  const Project project;
  const RunningDaemon daemon(project);
  const std::string url = "http://127.0.0.1:" + std::to_string(daemon.port());
  CHECK(kind_of(client_at(url, daemon.token().c_str()).value.fetch(glow)) == 0);
  CHECK(kind_of(client_at(url + "/", nullptr).value.fetch(glow)) == 0);  // By the address file's token.
  CHECK(kind_of(client_at(url, "wrong").value.fetch(glow)) == BAKER_ERROR_DENIED);
  CHECK(kind_of(client_at(url, "two\r\nlines")) == BAKER_ERROR_ARGUMENT);
  for (const char* wrong : {"https://127.0.0.1:1", "127.0.0.1:1", "http://127.0.0.1:65536", "http://[::1"})
    CHECK(kind_of(client_at(wrong, "token")) == BAKER_ERROR_ARGUMENT);
  CHECK(kind_of(Client().fetch(glow)) == BAKER_ERROR_ARGUMENT);

  const Client client = project.client();
  CHECK(kind_of(client.fetch("")) == BAKER_ERROR_ARGUMENT);
  CHECK(kind_of(client.fetch({glow, {{"LIT", nullptr}}})) == BAKER_ERROR_ARGUMENT);
  CHECK(kind_of(client.fetch({glow, {{"GAIN", "1&LIT=1"}}})) == BAKER_ERROR_NOT_FOUND);
  for (const char* odd : {"fx/glow?LIT=1", "fx/glow HTTP/1.1\r\n", "fx%2Fglow", "../status", "\xff\"é"})
    CHECK(kind_of(client.fetch(odd)) == BAKER_ERROR_NOT_FOUND);

  project.edit("missing /* \"é\"\t\\ */");
  const client::Error error = client.fetch(glow).error;
  REQUIRE(error);
  CHECK(error->kind == BAKER_ERROR_COMPILE);
  REQUIRE(error->diagnostics != nullptr);
  CHECK(std::string(error->diagnostics->file).ends_with("glöw #1.frag"));
  CHECK(error->diagnostics->line == 4);
  CHECK(std::string(error->diagnostics->message).contains("missing"));
  CHECK(std::string(error->diagnostics->source_line).ends_with("missing /* \"é\"\t\\ */; }"));
}

TEST_CASE("client: a watch follows edits, and keeps the last good shader") {
  const Project project;
  const RunningDaemon daemon(project, "", GENERATE("", "--on-demand"));
  Client client = project.client();
  int mine = 0;
  const client::Watch watch = client.watch({glow, {{"LIT", "1"}}}, {}, &mine).value;
  expect(client, BAKER_EVENT_CONNECTED);
  const BakerEvent& first = expect(client, BAKER_EVENT_CHANGED);
  CHECK((first.layout_changed && first.watch == watch.get() && first.user_data == &mine));
  CHECK(first.name == std::string(glow));

  project.edit("0.5");
  CHECK_FALSE(expect(client, BAKER_EVENT_CHANGED).layout_changed);
  const std::string good = served(daemon, "?LIT=1");
  CHECK(code_of(watch.shader().get()) == good);

  project.edit("missing");
  const BakerEvent& failed = expect(client, BAKER_EVENT_FAILED);
  CHECK(failed.error->kind == BAKER_ERROR_COMPILE);
  CHECK(code_of(failed.shader) == good);
  CHECK(code_of(watch.shader().get()) == good);

  project.edit("0.5");  // As it was, so no CHANGED follows.
  expect(client, BAKER_EVENT_RECOVERED);
  project.edit("0.5", "vec4 added; vec4 tint;");
  const BakerEvent& moved = expect(client, BAKER_EVENT_CHANGED);
  CHECK(moved.layout_changed);
  CHECK(std::string(moved.shader->reflection).contains("\"added\""));
}

TEST_CASE("client: a watch outlasts a broken manifest, and one that moves its index") {
  const Project project;
  const RunningDaemon daemon(project);
  Client client = project.client();
  const client::Watch watch = client.watch({glow, {{"LIT", "1"}}}).value;
  expect(client, BAKER_EVENT_CONNECTED);
  expect(client, BAKER_EVENT_CHANGED);

  project.write("baker.yaml", "shaders: [");
  CHECK(expect(client, BAKER_EVENT_MANIFEST).error != nullptr);
  std::string manifest = Project::manifest;
  project.write("baker.yaml", manifest.insert(manifest.find("LIT"), "FIRST: [0, 1, 2], "));
  CHECK(expect(client, BAKER_EVENT_MANIFEST).error == nullptr);
  for (const char* value : {"0.5", "0.75"}) {
    project.edit(value);
    const std::string code = code_of(expect(client, BAKER_EVENT_CHANGED).shader);
    CHECK(code == served(daemon, "?LIT=1"));
  }
}

TEST_CASE("client: it waits for a daemon, and after a restart gets the edit that it missed") {
  const Project project;
  Client client = project.client();
  const client::Watch watch = client.watch(glow).value;
  CHECK(expect(client, BAKER_EVENT_DISCONNECTED).error->kind == BAKER_ERROR_NO_DAEMON);
  std::optional<RunningDaemon> daemon(project);
  expect(client, BAKER_EVENT_CONNECTED);
  const std::string before = code_of(expect(client, BAKER_EVENT_CHANGED).shader);

  // A daemon that is killed leaves its address file beside the next one's.
  ::kill(daemon->process(), GENERATE(SIGTERM, SIGKILL));
  expect(client, BAKER_EVENT_DISCONNECTED);
  daemon.reset();
  CHECK(code_of(watch.shader().get()) == before);
  project.edit("0.5");
  daemon.emplace(project);
  expect(client, BAKER_EVENT_CONNECTED);
  const BakerEvent& changed = expect(client, BAKER_EVENT_CHANGED);
  CHECK_FALSE(changed.layout_changed);
  CHECK(code_of(changed.shader) == served(*daemon));
  CHECK(code_of(changed.shader) != before);
}

TEST_CASE("client: only a fetch waits for a daemon that has frozen") {
  const Project project;
  const RunningDaemon daemon(project);
  Client client = project.client();
  client::Watch watch = client.watch(glow).value;
  expect(client, BAKER_EVENT_CONNECTED);
  const client::Shader kept(expect(client, BAKER_EVENT_CHANGED).shader);

  ::kill(daemon.process(), SIGSTOP);
  ::waitpid(daemon.process(), nullptr, WUNTRACED);
  const Clock::time_point start = Clock::now();
  watch = client.watch({glow, {{"LIT", "1"}}}).value;
  for (int frame = 0; frame < 100; ++frame) {
    while (const BakerEvent* event = client.poll()) CHECK(event->kind == BAKER_EVENT_PROGRESS);
    std::this_thread::sleep_for(1ms);
  }
  CHECK(kind_of(client.fetch(glow, 50)) == BAKER_ERROR_TIMEOUT);
  watch = {};  // While a thread of the client waits for its answer.
  client = {};
  CHECK(Clock::now() - start < 5s);  // The client's own limits are 10 seconds and more.
  ::kill(daemon.process(), SIGCONT);
  CHECK(code_of(kept.get()) == served(daemon));
}

}  // namespace
}  // namespace baker::test
