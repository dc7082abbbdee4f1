#include <fmt/ranges.h>

#include <catch2/catch.hpp>

#include "compiler/translate/formats.hpp"
#include "config/permutations.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::test {
namespace {

const std::string shaders = R"(shaders:
  fx/a: {source: a.frag, permutations: {Q: [0, 1, 2]}, overrides: [{when: "Q == 1", defines: {X: override}}]}
  b.vert: b.vert
)";

/// As "web/fx/a 0 1", for each shader.
std::vector<std::string> listing_of(const config::Project& project) {
  std::vector<std::string> lines;
  for (const config::Shader& shader : project.shaders) {
    lines.push_back(shader.id());
    const std::vector<config::Permutation> permutations = config::enumerate(shader).value();
    for (const config::Permutation& each : permutations) lines.back() += fmt::format(" {}", each.index);
  }
  return lines;
}

TEST_CASE("backends: each has the shaders that it does not skip, with the same indices") {
  const ManifestFolder folder;
  const config::Project project = folder.project(shaders + R"(
groups: {both: [b.vert, fx/a]}
backends:
  web: {format: essl, only: "Q != 1", skip: ["*.vert"]}
  vulkan: {format: spirv}
  metal: {format: msl, skip: "fx/**"}
)");
  CHECK(listing_of(project) ==
        std::vector<std::string>{"web/fx/a 0 2", "vulkan/fx/a 0 1 2", "vulkan/b.vert 0", "metal/b.vert 0"});
  CHECK(project.groups.size() == 1);
  CHECK(project.find_shader("fx/a").value()->backend == "vulkan");
  CHECK(project.find_shader("b.vert", "web").error().message == "the backend web skips b.vert");
  CHECK(project.find_shader("b.vert", "metl").error().message.contains("did you mean 'metal'"));
}

TEST_CASE("backends: their options win over overrides, and a profile wins over all but the format") {
  const ManifestFolder folder;
  const std::string manifest = shaders + R"(
backends: {web: {format: essl, version: 310, defines: {X: backend}, optimize: size}}
profiles: {editor: {defines: {X: profile}, format: spvasm, optimize: none}}
)";
  const std::string profile = GENERATE("", "editor");
  const config::Project project = folder.project(manifest, profile);
  const std::shared_ptr<const config::Options> options = config::enumerate(project.shaders[0])->at(1).options;
  CHECK(options->defines.at(0).value == (profile.empty() ? "backend" : "profile"));
  CHECK(applied(*options).backend.optimize == (profile.empty() ? Optimize::size : Optimize::none));
  CHECK(applied(*options).format == format_id("essl"));
  CHECK(applied(*options).translate.version == "310");
}

TEST_CASE("backends: an option for translations draws a warning where HLSL goes straight to dxc") {
  CHECK(ManifestFolder()
            .messages("shaders: {b.vert: {language: hlsl}}\nbackends: {d3d12: {format: dxil, flip_y: true}}")
            .contains("warning: 'flip_y' has no effect on b.vert"));
}

TEST_CASE("backends: each mistake is named") {
  const auto [backends, message] = GENERATE(table<std::string, std::string>({
      {"{a: {}}", "a backend needs a format"},
      {"{a: {format: metal}}", "'metal'"},
      {"{a: {format: essl, version: 330}}", "version of essl"},
      {"{a: {format: dxil, shader_model: 5.1}}", "version of dxil"},
      {"{a: {format: hlsl, version: 5.0, shader_model: 5.1}}", "has a version already"},
      {"{a: {format: spirv, version: 1.3}}", "has no versions"},
      {"{a: {format: msl, platfrom: ios}}", "did you mean 'platform'"},
      {"{a: {format: msl, target: dxil}}", "the format msl needs SPIR-V"},
      {"{a: {format: msl, slots: [albedo]}}", "NAME=SLOT"},
      {"{a: {format: msl, only: R}}", "'R'"},
      {"{a: {format: msl, skip: '*.comp'}}", "warning: '*.comp' matches no shader"},
      {"{../a: {format: msl}}", "cannot name a backend"},
      {"{a: {format: msl}, A: {format: msl}}", "differ only in letter case"},
  }));
  const std::string said = ManifestFolder().messages(shaders + "backends: " + backends);
  CAPTURE(backends, said);
  CHECK(said.starts_with("4:"));
  CHECK(said.contains(message));
}

}  // namespace
}  // namespace baker::test
