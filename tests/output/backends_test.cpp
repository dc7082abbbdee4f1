// What the commands write and say for a manifest with backends.
#include <baker/client.hpp>
#include <catch2/catch.hpp>

#include "tests/harness/project.hpp"

namespace baker::test {
namespace {

constexpr int binaries = Project::unique_compiles;

struct ThreeBackends : Project {
  ThreeBackends() {
    write("baker.yaml", read("baker.yaml") + R"(
backends:
  vulkan: {format: spirv}
  metal: {format: msl}
  web: {format: essl}
)");
  }
};

int translated(const Baked& baked) { return std::stoi(json_at(baked.out, "/translated")); }

TEST_CASE("backends: they share compiles, and only new SPIR-V or new options are translated") {
  const ThreeBackends project;
  const Baked cold = project.bake();
  CHECK(cold.permutations == 3 * Project::permutations);
  CHECK(cold.compiled == binaries);
  CHECK(translated(cold) == 2 * binaries);
  CHECK(project.read("out/vulkan/mesh/5.spv") == [] {
    const Project plain;
    plain.bake();
    return plain.read("out/mesh/5.spv");
  }());
  CHECK(project.read("out/metal/mesh/5.metal").contains("fragment main0_out main0("));
  CHECK(project.read("out/web/mesh/5.glsl").starts_with("#version 300 es\n"));
  CHECK(translated(project.bake({}, "elsewhere")) == 0);

  project.edit("src/blit.frag", "void main() {", "void main() { float unused = 2.0;");
  const Baked same_spirv = project.bake();
  CHECK(same_spirv.compiled == 1);
  CHECK(translated(same_spirv) == 0);

  project.edit("baker.yaml", "{format: essl}", "{format: essl, version: 310, defines: {NEVER_READ: 1}}");
  const Baked other_version = project.bake();
  CHECK(other_version.compiled == 0);
  CHECK(translated(other_version) == binaries);
  CHECK(project.files() == project.fresh_files());
}

TEST_CASE("backends: the index lists each, and a bake of one leaves the others alone") {
  const ThreeBackends project;
  REQUIRE(project.bake({"--backend=web"}).permutations == Project::permutations);
  CHECK_FALSE(project.exists("out/vulkan"));
  REQUIRE(project.bake({"--backend=vulkan,metal"}).status == 0);
  CHECK(project.files() == project.fresh_files());
  const std::string index = project.read("out/index.json");
  CHECK(json_at(index, "/backends/web/format") == R"("essl")");
  CHECK(json_at(index, "/backends/web/shaders/mesh/permutations/5/file") == R"("web/mesh/5.glsl")");
  CHECK(project.baker({"bake", "-o", "out", "--backend=wbe"}).status == 2);

  project.edit("baker.yaml", "{format: essl}", "{format: essl, skip: blit}");
  CHECK(project.bake({"--backend=web"}).removed == 1);
  project.edit("baker.yaml", "  metal: {format: msl}\n", "");
  CHECK(project.bake().removed == Project::permutations);
  CHECK(project.files() == project.fresh_files());

  project.write("baker.yaml", Project().read("baker.yaml"));
  CHECK(project.bake().compiled == 0);
  CHECK(project.files() == Project().fresh_files());
}

TEST_CASE("backends: a pack holds all of them, or each has its own") {
  const ThreeBackends project;
  const auto code_in = [&](const char* file, const char* backend) -> std::string {
    const client::Pack pack = client::Pack::open(project.path(file).c_str()).value;
    const client::Shader shader = pack.shader("mesh", 5, backend).value;
    return shader ? std::string(reinterpret_cast<const char*>(shader->code), shader->code_size) : "none";
  };
  REQUIRE(project.bake({"--pack", "all.pack", "--compress"}).status == 0);
  CHECK(code_in("all.pack", "vulkan") == project.read("out/vulkan/mesh/5.spv"));
  CHECK(code_in("all.pack", "web") == project.read("out/web/mesh/5.glsl"));

  REQUIRE(project.bake({"--pack", "{backend}.pack"}).status == 0);
  CHECK(code_in("metal.pack", "metal") == project.read("out/metal/mesh/5.metal"));
  CHECK(code_in("metal.pack", "web") == "none");

  REQUIRE(project.bake({"--pack", "all.pack", "--backend=web"}).status == 0);
  CHECK(code_in("all.pack", "web") == project.read("out/web/mesh/5.glsl"));
  CHECK(code_in("all.pack", "vulkan") == "none");

  project.write("src/blit.frag", "wrong");
  CHECK(project.bake({"--pack", "{backend}.pack"}).status == 1);
  CHECK_FALSE(project.exists("metal.pack"));
}

TEST_CASE("backends: explain, report and list take one") {
  const ThreeBackends project;
  project.bake({"--backend=vulkan"});
  const auto explain = [&] { return project.baker({"explain", "mesh", "5", "--backend=web", "--json"}).out; };
  CHECK(json_at(explain(), "/next_bake/state") == R"("miss")");
  CHECK(explain().contains("has not been translated"));
  project.bake();
  CHECK(json_at(explain(), "/next_bake/state") == R"("hit")");
  CHECK(json_at(explain(), "/backend") == R"("web")");

  const std::string report = project.baker({"report", "blit", "--backend=metal", "--json"}).out;
  CHECK(json_at(report, "/shaders/0/backend") == R"("metal")");
  CHECK(json_at(report, "/shaders/0/bytes") == std::to_string(project.read("out/metal/blit/0.metal").size()));
  CHECK(project.baker({"list", "--count", "blit", "--backend=web"})
            .out.starts_with("web/blit: 1 permutation\n"));
}

TEST_CASE("backends: an error is reported once, with the backends that have it") {
  const ThreeBackends project;
  project.edit("src/blit.frag", "void main() {", "void main() { wrong;");
  const Baked in_all = project.bake();
  CHECK(occurrences(in_all.err, "error:") == 1);
  CHECK(in_all.err.contains("in blit, for the backends metal, vulkan, web\n"));
}

}  // namespace
}  // namespace baker::test
