// The plugin's engine-free half, against a real daemon. Nothing here says that the other half compiles.
#include <catch2/catch.hpp>
#include <csignal>
#include <thread>

#include "manifest.hpp"
#include "session.hpp"
#include "tests/harness/running_daemon.hpp"
#include "tests/unreal/game.hpp"

namespace baker::unreal {
namespace {

using test::Game;

/// What an engine would say of the example.
std::vector<ShaderType> ripple_shaders() {
  const std::string folder = "/Plugin/Ripples/Private/";
  ShaderType step{"FRippleStepCS", folder + "Step.usf", "StepCS", "comp"};
  for (int id = 0; id < 4; ++id) {
    step.permutations.push_back(
        {id, {{"GROUP_SIZE", "8"}, {"RAIN", std::to_string(id % 2)}, {"EDGE", std::to_string(id / 2)}}});
    if (id % 2 == 1) step.permutations.back().defines["DROPS"] = "4";
  }
  ShaderType normals{"TRippleNormalsPS<2>",
                     folder + "Normals.usf",
                     "NormalsPS",
                     "frag",
                     {{0, {{"REACH", "2"}}}, {1, {{"REACH", "2"}}}}};
  normals.may_have_equal_defines = true;
  return {step,
          normals,
          {"FRippleOverlayPS", folder + "Overlay.usf", "OverlayPS", "frag", {{0, {}}}},
          {"FCopyPS", "/Engine/Private/Copy.usf", "Main", "frag", {{0, {}}}}};
}

/// An editor on Windows, which has the game at D:\My Game, and a clock that moves only when told.
struct Editor : Game {
  Editor() {
    write("baker.yaml", make_manifest(paths, "D:/My Game", ripple_shaders()).text);
    daemon.emplace(*this, "token", "--on-demand", "env BAKER_DXC=./absent");
    session.emplace(paths, SessionOptions{"D:/My Game/baker.yaml",
                                          "http://127.0.0.1:" + std::to_string(daemon->port()), "token"});
  }

  void save(const std::string& name, const std::string& old_text, const std::string& new_text) {
    edit(shader(name), old_text, new_text);
    session->note_save("d:\\my game\\" + shader(name), now);
  }

  std::optional<Verdict> next_verdict(int ticks = 60'000) {
    for (now += 1; ticks > 0; --ticks, std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      if (std::optional<Verdict> verdict = session->tick(now)) return verdict;
    }
    return std::nullopt;
  }

  const Paths paths{
      {{"/Engine", "C:/UE/Engine/Shaders"}, {"/Plugin/Ripples", "D:\\My Game\\Plugins\\Ripples\\Shaders"}},
      {{"D:\\My Game\\", path()}}};
  std::optional<test::RunningDaemon> daemon;
  std::optional<Session> session;
  double now = 100;
};

TEST_CASE("plugin: paths go between Unreal, the editor, WSL and another machine") {
  const Paths paths({{"/Engine", "C:/UE"}, {"/Plugin/A", "C:\\Game\\A"}, {"/Plugin/A/Deep", "C:/Other/"}},
                    {{"\\\\nas\\art", "/srv/art"}});
  CHECK(paths.real_of_virtual("/Plugin/A/x/../b.ush") == "C:/Game/A/b.ush");
  CHECK(paths.real_of_virtual("/Plugin/A/Deep/b.ush") == "C:/Other/b.ush");
  CHECK(paths.real_of_virtual("/Plugin/AB/b.ush").empty());
  CHECK(paths.real_of_virtual("/Engine/b.ush").empty());
  CHECK(paths.daemon_of_real("C:\\Game\\É.usf") == "/mnt/c/Game/É.usf");
  CHECK(paths.real_of_daemon("/mnt/c/Game/É.usf") == "C:/Game/É.usf");
  CHECK(paths.daemon_of_real("//NAS/Art/Sky.usf") == "/srv/art/Sky.usf");
  CHECK(paths.real_of_daemon("/srv/art/Sky.usf") == "//nas/art/Sky.usf");
  CHECK(Paths({{"/A", "/mnt/d/a"}}, {}).real_of_daemon("/mnt/d/b") == "/mnt/d/b");
  CHECK(relative_to("/game/Saved/Baker", "/game/Shaders") == "../../Shaders");
  CHECK(relative_to("/game", "/opt/Shaders") == "/opt/Shaders");
}

TEST_CASE("plugin: from a save to a reload, with each error once and at its real path") {
  Editor editor;
  editor.session->ask_for_check();
  const Verdict first = editor.next_verdict().value();
  CHECK(first.summary == "5 passed, 0 failed, 1 not checkable");
  CHECK((first.outcome == Outcome::passed && !first.reloads));

  editor.save("Surface.ush", "SurfaceSize - 1", "SurfaceSise");
  CHECK_FALSE(editor.session->tick(editor.now + 0.05));
  const Verdict broken = editor.next_verdict().value();
  CHECK((broken.outcome == Outcome::failed && !broken.reloads));
  const Message& error = broken.messages.at(0);
  CHECK(error.text ==
        "'SurfaceSise' : unknown variable; did you mean 'SurfaceSize'? (in all 4 permutations of "
        "FRippleStepCS; in TRippleNormalsPS_2_)");
  CHECK(error.file + ':' + std::to_string(error.line) == "D:/My Game/" + Game::shader("Surface.ush:9"));
  CHECK(broken.messages.back().text.starts_with("not checkable: it includes /Engine/Private/Common.ush"));

  // A reload would now compile the broken header too.
  editor.save("Overlay.usf", "abs", "saturate");
  CHECK_FALSE(editor.next_verdict().value().reloads);
  editor.save("Surface.ush", "SurfaceSise", "SurfaceSize - 2");
  CHECK(editor.next_verdict().value().reloads);
  editor.save("Overlay.usf", "saturate", "abs");
  CHECK(editor.next_verdict().value().reloads);
  editor.session->note_save("D:/My Game/" + Game::shader("Step.usf.swp"), editor.now);
  CHECK_FALSE(editor.next_verdict(200));
  CHECK(editor.session->client().fetch({"FRippleStepCS", {{"RAIN", "1"}, {"DROPS", "4"}}}));
}

TEST_CASE(
    "plugin: a shader that only our compiler refuses holds back no other, and an outdated answer is "
    "dropped") {
  Editor editor;
  editor.edit(Game::shader("Normals.usf"), "void Normals",
              "template <typename T> struct Newer;\nvoid Normals");
  editor.save("Step.usf", "0.25", "0.26");
  const Verdict verdict = editor.next_verdict().value();
  CHECK((verdict.outcome == Outcome::failed && verdict.reloads));

  editor.save("Step.usf", "0.26", "0.27");
  editor.session->tick(editor.now + 1);
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  editor.save("Step.usf", "0.27", "wrong");
  CHECK_FALSE(editor.next_verdict().value().reloads);
}

TEST_CASE(
    "plugin: with no daemon it says so once and never reloads, and a stopped one does not hold up the exit") {
  Editor editor;
  SECTION("gone") {
    editor.daemon->stop();
    editor.save("Step.usf", "0.25", "0.26");
    const Verdict verdict = editor.next_verdict().value();
    CHECK((verdict.outcome == Outcome::no_daemon && !verdict.reloads));
    editor.save("Step.usf", "0.26", "0.27");
    CHECK_FALSE(editor.next_verdict(200));
    CHECK(editor.session->wait().outcome == Outcome::no_daemon);
  }
#ifndef _WIN32
  SECTION("stopped") {
    ::kill(editor.daemon->process(), SIGSTOP);
    editor.session->ask_for_check();
    CHECK_FALSE(editor.next_verdict(100));
    editor.session.reset();
    ::kill(editor.daemon->process(), SIGCONT);
  }
#endif
}

/// An editor on this system, which starts its own daemon.
struct LocalEditor : Game {
  LocalEditor() {
    write("Saved/baker.yaml", make_manifest(paths, path("Saved"), ripple_shaders()).text);
#ifdef _WIN32
    ::_putenv_s("LOCALAPPDATA", path("run").c_str());
#else
    ::setenv("XDG_RUNTIME_DIR", path("run").c_str(), 1);
#endif
    session.emplace(paths,
                    SessionOptions{manifest, "", "", [this](const auto& words) { return start(words); },
                                   [this] { return daemon.has_value(); }});
  }

  bool start(const std::vector<std::string>& words) {
    CHECK(words == std::vector<std::string>{"serve", "--on-demand", "-m", manifest});
    ++starts;
    if (!dies_at_once) daemon.emplace(*this, "", "--on-demand -m Saved/baker.yaml", "env BAKER_DXC=./absent");
    return true;
  }

  /// Nothing is saved, and no check is asked for.
  Verdict next_verdict() {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      if (std::optional<Verdict> verdict = session->tick(now += 0.001)) return *verdict;
    }
  }

  const Paths paths{{{"/Plugin/Ripples", path("Plugins/Ripples/Shaders")}}, {}, Drives::as_in_editor};
  const std::string manifest = path("Saved/baker.yaml");
  std::optional<test::RunningDaemon> daemon;
  std::optional<Session> session;
  bool dies_at_once = false;
  int starts = 0;
  double now = 100;
};

TEST_CASE("plugin: it has a daemon started, finds it, and has another started when that one dies") {
  LocalEditor editor;
  CHECK(editor.session->wait().summary == "5 passed, 0 failed, 1 not checkable");
  editor.daemon.reset();
  editor.edit(Game::shader("Surface.ush"), "SurfaceSize - 1", "SurfaceSise");
  CHECK(editor.next_verdict().messages.at(0).file == editor.path(Game::shader("Surface.ush")));
  CHECK(editor.starts == 2);
}

TEST_CASE("plugin: it gives up on a daemon that dies each time") {
  LocalEditor editor;
  editor.dies_at_once = true;
  CHECK(editor.session->wait().outcome == Outcome::no_daemon);
  CHECK(editor.starts == 3);
}

TEST_CASE("plugin: whatever the engine says, the manifest is one that baker takes") {
  const Game game;
  const std::string file = "/Plugin/Ripples/Private/Normals.usf";
  ShaderType wide{"FWide", file, "NormalsPS", "frag"};
  for (int id = 0; id < 3; ++id) {
    wide.permutations.push_back({id * 10, {{"REACH", "1"}}});
    for (int define = 0; define < 50; ++define)
      wide.permutations.back().defines["D" + std::to_string(define)] = std::to_string(id);
  }
  const Manifest manifest =
      make_manifest(Paths({{"/Plugin/Ripples", game.path("Plugins/Ripples/Shaders")}}, {}), game.path(),
                    {wide,
                     {"T<A>",
                      file,
                      "NormalsPS",
                      "frag",
                      {{0, {{"REACH", "1"}, {"TEXT", "\"a\": {b}"}}}, {1, {{"REACH", "1"}, {"TEXT", ""}}}}},
                     {"T:A:", file, "NormalsPS", "frag", {{0, {{"REACH", "1"}}}}},
                     {"FHit", file, "closesthit=Main", "frag", {{0, {}}}},
                     {"FOdd", file, "NormalsPS", "frag", {{0, {{"A", "1\n#include \"x\""}}}}},
                     {"FUnused", file, "NormalsPS", "frag", {}}});
  CHECK(manifest.left_out ==
        std::vector<std::string>{"FHit is not checked: its entry point is not one name",
                                 "FOdd is not checked: a manifest cannot hold its define A"});
  game.write("baker.yaml", manifest.text);
  const test::Outcome listed = game.baker({"list"});
  INFO(manifest.text + listed.err);
  for (const char* part :
       {"PERMUTATION_ID=20 [20]", "TEXT=\"a\": {b} [0]", "TEXT=<empty> [1]", "6 permutations in 3 shaders"})
    CHECK(listed.out.contains(part));
  game.write("baker.yaml", make_manifest(Paths({}, {}), game.path(), {}).text);
  CHECK(game.baker({"check"}).status == 0);
}

TEST_CASE("plugin: one command installs it, and the copy's engine-free half compiles for Windows",
          "[linux]") {
  const Game game;
  const std::vector<std::string> install{"python3", test::source_path("integrations/unreal/install.py"), "."};
  CHECK(game.run(install).err.contains("there is no .uproject"));
  game.write("Game.uproject", "{}");
  const std::string folder = "Plugins/ShaderBaker/Source/ShaderBaker/Private/";
  game.write(folder + "Core/of_an_earlier_release.cpp", "");
  REQUIRE(game.run(install).status == 0);
  CHECK_FALSE(game.exists(folder + "Core/of_an_earlier_release.cpp"));
  CHECK(test::json_at(game.read("Plugins/ShaderBaker/ShaderBaker.uplugin"), "/Modules/0/Name") ==
        "\"ShaderBaker\"");
  const test::Outcome built =
      game.run({"sh", "-c",
                "cd " + folder +
                    " && x86_64-w64-mingw32-g++-posix -std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra "
                    "-Wshadow -Werror "
                    "-fsyntax-only -IClient/include Core/*.cpp && ls Client/src/client.c"});
  INFO(built.err);
  CHECK(built.status == 0);
}

}  // namespace
}  // namespace baker::unreal
