#include <catch2/catch.hpp>
#include <future>
#include <random>

#include "support/channel.hpp"
#include "support/process.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/running_daemon.hpp"
#include "tests/harness/seeds.hpp"
#include "tests/harness/windows/launch.hpp"
// It needs windows.h first.
#include <tlhelp32.h>

namespace baker::test {
namespace {

using namespace std::chrono_literals;

std::vector<win32::Handle> children_of(DWORD parent) {
  std::vector<win32::Handle> children;
  const win32::Handle all(::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
  PROCESSENTRY32W each{.dwSize = sizeof each};
  for (BOOL has_more = ::Process32FirstW(all.get(), &each); has_more;
       has_more = ::Process32NextW(all.get(), &each)) {
    if (each.th32ParentProcessID == parent)
      children.emplace_back(::OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, each.th32ProcessID));
  }
  return children;
}

/// Its compiler is the stand-in, which logs its arguments and writes the module that it is given.
struct ExternalProject : Project {
  explicit ExternalProject(const std::string& compiler) {
    write("my tools/" + compiler + ".exe", read_file(program_path("stand_in")).value());
    baker({"glslc", "src/blit.frag", "-o", "my tools/module.spv"});
    write("src/a.hlsl", "");
    write("baker.yaml", fmt::format(R"(debug: true  # So that dxc preprocesses for itself.
shaders:
  a: {{source: src/a.hlsl, stage: frag, compiler: {}, defines: {{SUM: 'a & b | c', TEXT: '"x y" ^é %PATH%'}}}}
)",
                                    compiler));
  }

  Outcome bake_with(const std::string& variable) const {
    return run({"env", variable, program_path("baker"), "bake", "-o", "out", "--json"});
  }
};

/// glslang takes many seconds on it.
void write_slow_shader(const Project& project) {
  std::string source = "#version 450\n";
  for (int number = 0; number < 40'000; ++number)
    source += fmt::format("int f{0}() {{ return {0}; }}\n", number);
  source += "void main() {\n";
  for (int number = 0; number < 40'000; ++number) source += fmt::format("f{}();\n", number);
  project.write("src/blit.frag", source + "}\n");
}

TEST_CASE("windows: any words reach a program as they are") {
  constexpr const char* pieces[] = {"a",      " ", "\t", "\"", "\\", "\\\\", "&",
                                    "%PATH%", "*", "é",  "着", "'",  "^"};
  for (const uint64_t seed : seeds(4)) {
    std::mt19937_64 random(seed);
    std::vector<std::string> words{program_path("stand_in"), "echo"};
    std::string expected = "[echo]";
    while (words.size() < 300) {
      std::string& word = words.emplace_back();
      for (uint64_t left = random() % 6; left > 0; --left) word += pieces[random() % std::size(pieces)];
      expected += '[' + word + ']';
    }
    CHECK(run_program(words, 60s).value().output == expected);
  }
}

TEST_CASE("windows: a batch file gets its words intact, or is not run") {
  const Scratch folder;
  folder.write("my tool.bat", fmt::format("@\"{}\" %*\r\n", system_spelling(program_path("stand_in"))));
  const auto run = [&](const std::string& word) {
    return run_program({{folder.path("my tool.bat"), "echo", word}}, 60s);
  };
  CHECK(run("-DSUM=a & b | (c > d)").value().output == "[echo][-DSUM=a & b | (c > d)]");
  for (const char* word : {"\" & exit", "%PATH%"})
    CHECK_THAT(run(word).error().message, Catch::Contains("a batch file cannot be given"));
}

TEST_CASE(
    "windows: dxc and slangc are found on PATH, get their macros intact, and are told by their libraries") {
  const std::string compiler = GENERATE("dxc", "slangc");
  const ExternalProject project(compiler);
  const std::string path = "PATH=C:\\nowhere;\"" + system_spelling(project.path("my tools")) + '"';
  const Outcome baked = project.bake_with(path);
  INFO(baked.err);
  REQUIRE(baked.status == 0);
  CHECK_THAT(project.read("my tools/arguments.txt"),
             Catch::Contains("SUM=a & b | c\n") && Catch::Contains("TEXT=\"x y\" ^é %PATH%\n"));
  CHECK(json_at(project.bake_with(path).out, "/compiled") == "0");
  project.write("my tools/dxcompiler.dll", "another release");
  CHECK(json_at(project.bake_with(path).out, "/compiled") == "1");

  project.write("src/a.hlsl", "\nwrong");
  project.write("my tools/message.txt", ".\\src\\a.hlsl:2:1: error: unknown type name\r\n");
  CHECK_THAT(project.bake_with(path).err, Catch::Contains("src/a.hlsl:2:1: error: unknown type name\n"));
}

TEST_CASE("windows: a program that hangs is stopped") {
  CHECK_THAT(run_program({{program_path("stand_in"), "sleep"}}, 1s).error().message,
             Catch::EndsWith("was stopped after 1 s"));
}

TEST_CASE(
    "windows: a worker that hangs or is killed fails only its permutation, and none outlives its parent") {
  const Project project;
  write_slow_shader(project);
  SECTION("it passes the time limit") {
    const Baked baked = project.bake({"--front-end", "glslang", "--job-timeout", "3"});
    CHECK(baked.failed == 1);
    CHECK_THAT(baked.err, Catch::Contains("was stopped after 3 s"));
    return;
  }
  win32::Child bake = launch(
      {program_path("baker"), "bake", "blit", "-j1", "--no-cache", "--front-end", "glslang", "-o", "out"}, {},
      project.path(), project.path("../out"), project.path("../err"));
  std::vector<win32::Handle> workers;
  while ((workers = children_of(bake.id())).empty()) REQUIRE_FALSE(bake.ends_within(10));
  SECTION("it is killed") {
    ::TerminateProcess(workers[0].get(), STATUS_ACCESS_VIOLATION);
    REQUIRE(bake.ends_within(60'000));
    CHECK(bake.end() == 1);
    CHECK_THAT(project.read("../err"), Catch::Contains("the compiler crashed (access violation)"));
  }
  SECTION("its parent is killed") {
    REQUIRE_FALSE(bake.ends_within(1000));  // By now it is busy, and does not look at its pipe.
    ::TerminateProcess(win32::Handle(::OpenProcess(PROCESS_TERMINATE, FALSE, bake.id())).get(), 1);
    CHECK(::WaitForSingleObject(workers[0].get(), 5000) == WAIT_OBJECT_0);
  }
}

TEST_CASE("windows: a named pipe carries messages of any size, and says when the other end has gone") {
  const Scratch folder;
  const std::unique_ptr<ChannelListener> listener = ChannelListener::listen(folder.path(), "name").value();
  const std::unique_ptr<Channel> caller = Channel::connect(folder.path(), "name");
  REQUIRE(caller);
  std::unique_ptr<Channel> server = listener->accept();
  CHECK_FALSE(caller->receive(20ms));
  const std::string large(3 << 20, 'x');
  auto sent = std::async(std::launch::async,
                         [&] { return server->send("") && server->send(large) && server->send("end"); });
  CHECK(caller->receive(60s) == "");
  CHECK((caller->receive(60s) == large));
  CHECK(caller->receive(60s) == "end");
  CHECK(sent.get());
  CHECK_FALSE(caller->has_hung_up());
  server.reset();
  CHECK(caller->has_hung_up());

  auto waiting = std::async(std::launch::async, [&] { return listener->accept() == nullptr; });
  listener->stop();
  CHECK(waiting.get());
  CHECK_FALSE(Channel::connect(folder.path(), "name"));
}

TEST_CASE("windows: a daemon removes the address files of dead ones, and of no live one") {
  const Project project;
  RunningDaemon killed(project, "", "--on-demand");
  const RunningDaemon alive(project, "", "--on-demand");
  killed.stop();
  CHECK(is_regular_file(killed.address_file()));
  const RunningDaemon next(project, "", "--on-demand");
  CHECK(is_regular_file(alive.address_file()));
  CHECK(names_in(project.path("run/shader-baker/daemons")).size() == 2);
}

TEST_CASE("windows: the command that explain prints runs in cmd.exe") {
  const Project project;
  project.write("my game/baker.yaml", "shaders: {a: {source: ../src/blit.frag, defines: {UNUSED: a & b}}}\n");
  project.bake({"-m", "my game/baker.yaml"});
  const std::string text = project.baker({"explain", "-m", "my game/baker.yaml", "a"}).out;
  project.write("again.bat", text.substr(text.find("To reproduce:\n") + 14));
  project.run(
      {"env", "PATH=" + system_spelling(Path(program_path("baker")).parent()), project.path("again.bat")});
  CHECK((project.read("0.spv") == project.read("out/a/0.spv")));
}

TEST_CASE("windows: the farm says that it needs Slurm") {
  const Outcome refused = Project().baker({"farm", "-o", "out", "--staging", "staging"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Catch::Contains("Slurm, which does not run on Windows"));
}

}  // namespace
}  // namespace baker::test
