// What the plugin exports beside defines, against a real daemon and the small engine in tests/unreal/engine.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "define_probe.hpp"
#include "manifest.hpp"
#include "session.hpp"
#include "tests/harness/running_daemon.hpp"
#include "tests/unreal/game.hpp"
#include "uniform_buffers.hpp"

namespace baker::unreal {
namespace {

using Defines = std::map<std::string, std::string>;

const std::vector<UniformBuffer> engine_buffers{
    {"View",
     {{"ViewRectMin", "float4"},
      {"Corners", "float4", false, 2},
      {"Lens", "", false, 2, {{"Scale", "float2"}, {"Nothing", ""}}},
      {"Noise", "Texture2D", true},
      {"NoiseSampler", "SamplerState", true}}},
    {"Sky", {{"Tint", "float4"}}}};

/// The example, with an engine beside it.
struct Studio : test::Game {
  Studio() {
    std::filesystem::copy(test::source_path("tests/unreal/engine"), path("UE"),
                          std::filesystem::copy_options::recursive);
  }

  /// What the plugin would find for a source that includes Common.ush.
  std::shared_ptr<const Includes> includes(const std::string& file, const std::string& eye = "0") const {
    Includes all =
        uniform_buffer_includes(engine_buffers, {read(shader(file)), read("UE/Shaders/Private/Common.ush")});
    all["/Engine/Generated/Eyes.ush"] = "#define EYE " + eye + '\n';
    return std::make_shared<const Includes>(std::move(all));
  }

  static ShaderType type(const std::string& name, std::vector<Permutation> permutations) {
    for (Permutation& each : permutations) each.defines["TEST_PLATFORM"] = "1";
    return {'F' + name, "/Plugin/Ripples/Private/" + name + ".usf", name + "PS", "frag",
            std::move(permutations)};
  }

  Manifest export_shaders(const std::vector<ShaderType>& shaders,
                          const std::string& folder = "Saved/ShaderBaker") {
    const Manifest exported = make_manifest(paths, path(folder), shaders, engine);
    for (const auto& [file, text] : exported.files) write(relative_to(path(), file), text);
    manifest = folder + "/baker.yaml";
    write(manifest, exported.text);
    return exported;
  }

  test::Outcome run_baker(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "BAKER_DXC=" + dxc, test::program_path("baker")});
    words.insert(words.end(), {"-m", manifest});
    return run(words);
  }

  /// The editor's, after a save of this file.
  Verdict verdict(const std::string& saved) {
    const test::RunningDaemon daemon(*this, "token", "--on-demand -m " + manifest, "env BAKER_DXC=" + dxc);
    Session session(paths, {path(manifest), "http://127.0.0.1:" + std::to_string(daemon.port()), "token"});
    session.note_save(path(shader(saved)), 0);
    return session.wait();
  }

  const Paths paths{{{"/Plugin/Ripples", path("Plugins/Ripples/Shaders")}}, {}, Drives::as_in_editor};
  const EngineHeaders engine{
      {{"/Engine", path("UE/Shaders")}, {"/ShaderAutogen", path("UE/Autogen/Desktop")}}, path("Saved") + '/'};
  std::string manifest;
  std::string dxc = "./absent";
};

TEST_CASE("export: a shader that includes Common.ush passes, and fails at its own line") {
  Studio studio;
  if (const char* dxc = std::getenv("BAKER_DXC")) studio.dxc = dxc;  // It must hold for a real one too.
  studio.edit(Studio::shader("Overlay.usf"), "abs(", "SampleNoise(View_Corners[1].xy) + abs(");
  const Manifest manifest =
      studio.export_shaders({Studio::type("Overlay", {{0, {}, {}, studio.includes("Overlay.usf")}})});
  CHECK(manifest.left_out.empty());
  CHECK(manifest.files.size() == 4);  // Eyes, View, the list of buffers and .gitignore, but not Sky.
  for (const auto& file : manifest.files) CHECK(is_within(studio.path("Saved"), file.first));
  CHECK(studio.read("Saved/ShaderBaker/Generated/.gitignore").ends_with("\n*\n"));
  CHECK(studio.verdict("Overlay.usf").summary == "1 passed, 0 failed, 0 not checkable");
  CHECK(studio.run_baker({"bake", "-o", "out", "--strict"}).status == 0);

  studio.edit(Studio::shader("Overlay.usf"), "View.ViewRectMin", "View.ViewRectMon");
  const Verdict broken = studio.verdict("Overlay.usf");
  CHECK((broken.outcome == Outcome::failed && !broken.reloads));
  CHECK(broken.messages.at(0).file == studio.path(Studio::shader("Overlay.usf")));
  CHECK(broken.messages.at(0).line == 6);
}

TEST_CASE("export: an error in the engine's header fails, and holds back no reload") {
  Studio studio;
  ShaderType overlay = Studio::type("Overlay", {{0, {}, {}, studio.includes("Overlay.usf")}});
  overlay.permutations[0].defines.clear();
  studio.export_shaders({overlay});
  const Verdict verdict = studio.verdict("Overlay.usf");
  CHECK((verdict.outcome == Outcome::failed && verdict.reloads));
  CHECK(verdict.summary.ends_with("the errors are in the engine's headers"));
  CHECK(verdict.messages.at(0).file == studio.path("UE/Shaders/Public/Platform.ush"));
}

TEST_CASE("export: a manifest outside Saved gets no part of the engine") {
  Studio studio;
  const Manifest manifest = studio.export_shaders(
      {Studio::type("Overlay", {{0, {}, {}, studio.includes("Overlay.usf")}})}, "SavedGames");
  CHECK(manifest.files.empty());
  CHECK_FALSE(manifest.text.contains("/Engine"));
  CHECK(studio.run_baker({"check"}).out == "1 permutation checked: no errors, 1 not checkable\n");
}

TEST_CASE("export: each permutation gets its own generated includes, and equal sets share a folder") {
  Studio studio;
  const auto with_eye = [&](const char* eye) { return studio.includes("Overlay.usf", eye); };
  const Manifest manifest =
      studio.export_shaders({Studio::type("Overlay", {{10, {{"A", "0"}}, {}, with_eye("0")},
                                                      {11, {{"A", "1"}}, {}, with_eye("0")},
                                                      {12, {{"A", "1"}}, {}, with_eye("Wrong")}})});
  CHECK(manifest.files.size() == 7);
  const test::Outcome checked = studio.run_baker({"check"});
  INFO(manifest.text + checked.err);
  CHECK(checked.out.contains("3 permutations checked: 1 failed"));
  CHECK(checked.err.contains("A=1 BAKER_ENVIRONMENT=1 [12]"));
}

TEST_CASE("export: a generated include never hides real files, and never leaves its folder") {
  Files files;
  const PlacedIncludes placed = place_includes({{"/Plugin/A/Generated/Deep/a.ush", ""},
                                                {"/Tables/b.ush", ""},
                                                {"/Plugin/A/Private/c.ush", ""},
                                                {"/Engine/Generated/../../../d.ush", ""},
                                                {"/Engine/Generated/x\\e.ush", ""},
                                                {"f.ush", ""}},
                                               {{"/Plugin/A", "/game/A"}}, "/game/Saved", files);
  CHECK(placed.mounts.size() == 2);
  CHECK(files.contains(placed.mounts.at("/Plugin/A/Generated") + "/Deep/a.ush"));
  CHECK(files.contains(placed.mounts.at("/Tables") + "/b.ush"));
  CHECK(placed.left_out.size() == 4);
  CHECK(files.size() == 3);
}

/// Only its second permutation has 16-bit types and HLSL 2021.
ShaderType normals_with_flags() {
  return Studio::type(
      "Normals", {{0, {{"REACH", "1"}}, {false, "6.6", 2018}}, {1, {{"REACH", "2"}}, {true, "6.6", 2021}}});
}

TEST_CASE("export: flags follow the define that decides them, and glslang drops those of dxc") {
  Studio studio;
  CHECK_FALSE(studio.export_shaders({normals_with_flags()}).text.contains("BAKER_ENVIRONMENT"));
  CHECK(studio.run_baker({"check"}).out == "2 permutations checked: no errors\n");
  CHECK_FALSE(studio.run_baker({"explain", "FNormals", "REACH=1"}).out.contains("-fhlsl-16bit-types"));
  CHECK(studio.run_baker({"explain", "FNormals", "REACH=2"}).out.contains("-fhlsl-16bit-types"));
}

TEST_CASE("export: dxc gets the flags", "[linux]") {
  Studio studio;
  studio.write("dxc", "#!/bin/sh\n[ $# = 1 ] && exit\necho \"$*\" >> " + studio.path("calls") + "\nexit 1\n");
  std::filesystem::permissions(studio.path("dxc"), std::filesystem::perms::owner_all);
  studio.dxc = studio.path("dxc");
  studio.export_shaders({normals_with_flags()});
  CHECK(studio.run_baker({"check"}).status == 1);
  const std::string calls = studio.read("calls");
  for (const char* argument : {"-T ps_6_6", "-HV 2018", "-HV 2021"}) CHECK(calls.contains(argument));
  CHECK(test::occurrences(calls, "-enable-16bit-types") == test::occurrences(calls, "-HV 2021"));
}

TEST_CASE("export: a type whose defines were lost fails in the editor and in baker check") {
  Studio studio;
  // With no generated includes it would be not checkable, which is no failure.
  ShaderType overlay = Studio::type("Overlay", {{0, {}}, {1, {}}});
  std::string reason = "equal defines for all of its permutations";
  SECTION("equal") {}
  SECTION("unread") {
    overlay.permutations.pop_back();
    overlay.has_unread_defines = true;
    reason = "did not give its defines";
  }
  const Manifest manifest =
      studio.export_shaders({overlay, normals_with_flags()}, GENERATE("Saved", "Build"));
  REQUIRE(manifest.errors.size() == 1);
  CHECK((manifest.errors[0].starts_with("FOverlay: ") && manifest.errors[0].contains(reason)));

  const test::Outcome checked = studio.run_baker({"check"});
  CHECK(checked.status == 1);
  CHECK((checked.err.contains(reason) && checked.err.contains("in FOverlay")));
  const Verdict verdict = studio.verdict("Overlay.usf");
  CHECK((verdict.outcome == Outcome::failed && verdict.reloads));
  CHECK(verdict.summary == "2 passed, 1 failed, 0 not checkable");
  CHECK(verdict.messages.at(0).text.contains(reason));
}

TEST_CASE("export: equal defines are accepted for some permutations, or where the user allows them") {
  Studio studio;
  ShaderType normals = Studio::type("Normals", {{0, {{"REACH", "1"}}}, {1, {{"REACH", "1"}}}});
  SECTION("some") { normals.permutations.push_back(normals_with_flags().permutations[1]); }
  SECTION("allowed") { normals.may_have_equal_defines = true; }
  CHECK(studio.export_shaders({normals}).errors.empty());
  CHECK(studio.run_baker({"check"}).status == 0);
}

TEST_CASE("export: the probe reads defines back from a preprocessor's output") {
  const test::Scratch folder;
  const DefineProbe probe(
      {"#if defined(RAIN) && SNOW\nunorm float x = 2 * SCALE + 1e5f; // __LINE__\n", "EDGE"});
  folder.write("probe.hlsl", probe.source());
  const auto preprocess = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"glslc", "-E", "-fshader-stage=frag", "probe.hlsl"});
    return folder.baker(words).out;
  };
  const std::string output =
      preprocess({"-DRAIN=0", "-DSCALE=(1 + HALF)", "-DHALF=0.5", "-Dunorm=", "-DEDGE=EDGE",
                  "-DUNMENTIONED=1", "-DSHADER_BAKER_CONTROL=1"});
  CHECK(probe.read(output) ==
        Defines{{"EDGE", "EDGE"}, {"RAIN", "0"}, {"SCALE", "(1 + 0.5)"}, {"unorm", ""}});
  CHECK_FALSE(probe.read(preprocess({"-DRAIN=0"})));
  for (size_t size = 0; size < output.rfind("_end"); ++size) CHECK_FALSE(probe.read(output.substr(0, size)));
  CHECK_FALSE(probe.read("shader_baker_begin_999 1 shader_baker_end"));
}

}  // namespace
}  // namespace baker::unreal
