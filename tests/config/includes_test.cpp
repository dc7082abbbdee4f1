// What a manifest shares between shaders, and with other manifests.
#include <catch2/catch.hpp>

#include "config/words.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::config {
namespace {

using Names = std::vector<std::string_view>;
using test::macros_text;
using test::ManifestFolder;

}  // namespace

TEST_CASE("axis sets: stand where they are used, and a shader may replace one of their axes") {
  const ManifestFolder folder;
  const std::string sets =
      "axis_sets: {light: {LIT: bool, Q: {values: [0, 1, 2], when: LIT}}, fog: {FOG: flag}, other: {Q: "
      "bool}}\n";
  const auto manifest = [&](const std::string& axes) {
    return sets + ManifestFolder::manifest_of("permutations: {" + axes + "}");
  };

  const Shader shader = folder.project(manifest("A: bool, $use: [fog, light], B: bool")).shaders.at(0);
  CHECK(names_of(shader.axes) == Names{"A", "FOG", "LIT", "Q", "B"});
  CHECK(enumerate(shader).value().size() == 32);
  const Shader replaced = folder.project(manifest("$use: light, B: bool, LIT: flag")).shaders.at(0);
  CHECK(names_of(replaced.axes) == Names{"LIT", "Q", "B"});
  CHECK(replaced.axes[0].kind == AxisKind::flag);

  CHECK(
      folder.messages(manifest("$use: ligth")).ends_with("unknown axis set 'ligth'; did you mean 'light'?"));
  CHECK(folder.messages(manifest("$use: [light, other]")).ends_with("also has the axis Q; keep it in one"));
}

TEST_CASE("manifest: keys that start with x- are ignored, and can hold anchors") {
  const ManifestFolder folder;
  const std::string manifest = R"(
x-axes: &axes {LIT: bool}
shaders:
  a.frag: {permutations: {<<: *axes, FOG: flag}, x-owner: [lighting]}
  x-ray: b.vert
)";
  CHECK(folder.messages(manifest).empty());
  const Project project = folder.project(manifest);
  CHECK(names_of(project.shaders) == Names{"a.frag", "x-ray"});
  CHECK(names_of(project.shaders[0].axes) == Names{"LIT", "FOG"});
}

TEST_CASE("include: a file with shaders keeps its options and paths, and one without gives defaults") {
  const ManifestFolder folder;
  folder.write(
      "common/base.yaml",
      "defines: {A: base, B: base}\ninclude_dirs: [.]\naxis_sets: {fog: {FOG: bool}}\nprofiles: {p: {}}");
  folder.write("plugins/water/fx/wave.frag", "");
  folder.write("plugins/water/fx/old.frag", "");
  folder.write("plugins/water/baker.yaml", R"(
include: ../../common/base.yaml
defines: {C: water}
include_dirs: fx
shaders: {"*": {source: ["fx/*", "!fx/old.frag"], permutations: {$use: fog}}}
)");
  const std::string manifest = R"(
include: [common/base.yaml, "**/baker.yaml"]
defines: {B: game, C: game}
shaders: {"*": "*.vert"}
groups: {water: [b.vert, wave.frag]}
)";
  folder.write("baker.yaml", manifest);
  CHECK(folder.messages(manifest, "p").empty());
  const Project project = folder.project(manifest);
  REQUIRE(names_of(project.shaders) == Names{"wave.frag", "b.vert"});
  CHECK(project.shaders[0].source == "plugins/water/fx/wave.frag");
  CHECK(project.shaders[0].options.include_dirs == std::vector<Path>{"plugins/water/fx", "common"});
  CHECK(macros_text(project.shaders[0]) == "A=base B=game C=water FOG=0");
  CHECK(macros_text(project.shaders[1]) == "A=base B=game C=game");
  CHECK(project.file_of(project.shaders[0].place) == Path(folder.path("plugins/water/baker.yaml")));
}

TEST_CASE("include: an entry replaces a match in another manifest only if both have the same source") {
  const ManifestFolder folder;
  folder.write("sub/a.frag", "");
  const std::string manifest = "include: sub/more.yaml\nshaders: {'*': '*.frag'}";
  folder.write("sub/more.yaml", "shaders: {a.frag: a.frag}");
  CHECK(folder.messages(manifest).ends_with("more.yaml also gives a shader 'a.frag'; rename one"));
  folder.write("sub/more.yaml", "shaders: {a.frag: {source: ../a.frag, defines: {OWN: 1}}}");
  CHECK(macros_text(folder.project(manifest).shaders.at(0)) == "OWN=1");
}

TEST_CASE("include: a mistake names the file that has it") {
  const ManifestFolder folder;
  const std::string manifest = "include: sub/more.yaml\nshaders: {a.frag: }";
  folder.write("baker.yaml", manifest);
  CHECK(folder.messages(manifest) == "1:10: error: there is no file 'sub/more.yaml'");
  const auto [text, message] = GENERATE(table<const char*, const char*>({
      {"\ntaget: vulkan1.2", "did you mean 'target'?"},
      {"shaders:\n\tx: y", "use spaces"},
      {"\nversion: 2", "not '2'"},
      {"\ninclude: ../baker.yaml", "would include itself"},
      {"\nshaders: {x: {source: ../a.frag, exclude: FOG}}", "there are none"},
  }));
  folder.write("sub/more.yaml", text);
  const LoadedManifest loaded = folder.load(manifest);
  CHECK_FALSE(loaded.project);
  REQUIRE(loaded.diagnostics.size() == 1);
  CHECK(Path(loaded.diagnostics[0].file) == Path(folder.path("sub/more.yaml")));
  CHECK(loaded.diagnostics[0].line == 2);
  INFO(loaded.diagnostics[0].message);
  CHECK(loaded.diagnostics[0].message.ends_with(message));

  folder.write("sub/more.yaml", "shaders: {a.frag: ../a.frag}");
  CHECK(folder.messages(manifest).contains("'a.frag' was already given on line 1 of "));
}

}  // namespace baker::config
