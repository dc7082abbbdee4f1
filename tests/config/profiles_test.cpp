// Profiles that combine and skip, and macros from the command line.
#include <catch2/catch.hpp>

#include "config/words.hpp"
#include "tests/config/manifest_folder.hpp"

namespace baker::config {
namespace {

using Names = std::vector<std::string_view>;
using test::macros_text;
using test::ManifestFolder;

}  // namespace

TEST_CASE("profiles: combine, and the later one wins") {
  const ManifestFolder folder;
  const std::string manifest = R"(
shaders: {a.frag: {permutations: {Q: [0, 1, 2]}, overrides: [{when: Q == 1, defines: {A: override}}]}}
profiles:
  low: {only: Q < 2, target: vulkan1.1, defines: {A: low, L: 1}, optimize: size}
  lit: {only: Q > 0, target: vulkan1.3, defines: {A: lit}}
  "odd,name": {target: vulkan1.2}
)";
  const AxisChoice middle[] = {{"Q", "1"}};
  const Shader both = folder.project(manifest, "low,lit").shaders.at(0);
  CHECK(enumerate(both).value().size() == 1);
  CHECK(macros_text(both, middle) == "A=lit L=1 Q=1");
  CHECK(both.options.target == Target::vulkan1_3);
  CHECK(test::applied(both.options).backend.optimize == Optimize::size);
  CHECK(macros_text(folder.project(manifest, "lit,low").shaders.at(0), middle) == "A=low L=1 Q=1");
  CHECK(folder.project(manifest, "odd,name").shaders.at(0).options.target == Target::vulkan1_2);
  CHECK(folder.messages(manifest, "low,lot").contains("error: unknown profile 'lot'"));
}

TEST_CASE("profiles: skip shaders, and the groups that have them") {
  const ManifestFolder folder;
  const std::string manifest = R"(
shaders: {rays: {source: a.frag, stage: rgen}, rt/hit: a.frag, a.frag: , b.vert: }
groups: {gone: [b.vert, rt/hit], kept: [b.vert, a.frag]}
backends: {vk: {format: spirv}, metal: {format: msl, skip: rays}}
profiles: {no_rays: {skip: rays}, no_hits: {skip: "{rt,old}/*"}}
)";
  CHECK(folder.messages(manifest, "no_rays,no_hits").empty());
  const Project project = folder.project(manifest, "no_rays,no_hits");
  CHECK(names_of(project.shaders) == Names{"a.frag", "a.frag", "b.vert", "b.vert"});
  REQUIRE(names_of(project.groups) == Names{"kept", "kept"});
  CHECK(project.groups[1].stages == std::vector<size_t>{3, 1});
  CHECK(project.find_shader("rays").error().message == "the profile no_rays,no_hits skips rays");
}

TEST_CASE("command line: -D wins over every level of the manifest, but not over an axis") {
  const ManifestFolder folder;
  const auto load = [&](std::vector<std::string> defines) {
    return parse_manifest(R"(
shaders: {a.frag: {defines: {A: shader}, permutations: {Q: bool}, overrides: [{when: "!Q", defines: {B: override}}]}}
profiles: {p: {defines: {C: profile}}}
)",
                          folder.path("baker.yaml"),
                          {.profile = "p", .options = manifest_options(), .defines = std::move(defines)});
  };
  CHECK(macros_text(load({"A=0", "A=x=y", "B", "C="}).project.value().shaders[0]) == "A=x=y C= B=1 Q=0");
  const LoadedManifest axis = load({"Q=1"});
  CHECK(macros_text(axis.project.value().shaders[0]).ends_with("Q=0"));
  CHECK(axis.diagnostics.at(0).message == "the axis Q of a.frag wins over -D Q");
  for (const char* wrong : {"", "=1", "1A", "GL_X", "A=1\n#error", "A=//"})
    CHECK_FALSE(load({wrong}).project);
}

}  // namespace baker::config
