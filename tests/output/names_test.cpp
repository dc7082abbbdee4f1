// The manifest's `output`, and the other ways in which a bake follows an engine's build.
#include <catch2/catch.hpp>

#include "tests/harness/project.hpp"

namespace baker::test {
namespace {

struct NamedProject : Project {
  void name_outputs(const std::string& pattern) const {
    write("baker.yaml", plain + "output: '" + pattern + "'\n");
  }

  const std::string plain = read("baker.yaml");
};

}  // namespace

TEST_CASE("output: names the files, and a change of it leaves none behind") {
  const NamedProject project;
  REQUIRE(project.bake({"--pack", "plain.pack"}).status == 0);
  const std::string lit = project.read("out/mesh/1.spv");

  project.name_outputs("{name}.{index}.{ext}");
  const Baked renamed = project.bake({"--pack", "named.pack"});
  CHECK(renamed.compiled == 0);
  CHECK(renamed.removed == Project::permutations);
  CHECK(project.read("out/mesh.1.spv") == lit);
  CHECK(project.read("out/index.json").contains(R"("file": "mesh.1.spv")"));
  CHECK(project.read("named.pack") == project.read("plain.pack"));
  CHECK(project.files() == project.fresh_files());
  CHECK(project.baker({"explain", "mesh", "LIT=1"}).out.starts_with("mesh.1.spv LIT=1"));

  CHECK(project.bake().written == 0);
  project.write("out/mesh.1.spv", "damaged");
  CHECK(project.bake().written == 1);
  CHECK(project.read("out/mesh.1.spv") == lit);

  // Without a cache, only the index knows the old names.
  project.name_outputs("{stage}/{index}/{stem}-{source}.bin");
  project.write("out/mine.txt", "kept");
  REQUIRE(project.bake({"--no-cache", "--reflection"}).status == 0);
  CHECK(project.read("out/frag/1/mesh-mesh.frag.bin") == lit);
  CHECK(project.read("out/frag/1/mesh-mesh.frag.bin.json").contains("tint"));
  CHECK_FALSE(project.exists("out/mesh.1.spv"));
  project.write("baker.yaml", project.plain);
  REQUIRE(project.bake({"--no-cache"}).status == 0);
  CHECK_FALSE(project.exists("out/frag"));
  CHECK(project.read("out/mine.txt") == "kept");
}

TEST_CASE("output: may depend on axes, overrides and backends, and a failed permutation loses its file") {
  const Project project;
  project.write("baker.yaml", R"(
include_dirs: [lib]
output: "{name}.{ext}"
defines: {QUALITY: 1}
shaders:
  mesh:
    source: src/mesh.frag
    permutations: {LIT: bool}
    overrides: [{when: LIT, output: "{name}.lit.{ext}"}]
backends:
  vulkan: {format: spirv}
  web: {format: essl, output: "{backend}/{name}_{LIT}.frag"}
)");
  REQUIRE(project.bake().status == 0);
  for (const char* file : {"mesh.spv", "mesh.lit.spv", "web/mesh_0.frag", "web/mesh_1.frag"})
    CHECK(project.exists(std::string("out/") + file));
  project.edit("src/mesh.frag", "shade(", "missing(");
  CHECK(project.bake().failed == 2);
  CHECK(project.files() == project.fresh_files());
  CHECK_FALSE((project.exists("out/mesh.lit.spv") || project.exists("out/web/mesh_1.frag")));
}

TEST_CASE("output: a name that two files would share, or that leaves the folder, is an error") {
  const Project project;
  const auto [settings, message] = GENERATE(table<const char*, const char*>({
      {"output: '{name}.spv'\nshaders: {a: {source: a.frag, permutations: {X: bool}}}",
       "a (X=0) and a (X=1) would both be written to a.spv"},
      {"output: '{source}.spv'\nshaders: {a: a.frag, b: a.frag}",
       "a and b would both be written to a.frag.spv"},
      {"shaders: {a: a.frag, b: {source: a.frag, output: a/0.spv}}", "a and b would both be written"},
      {"shaders: {a: a.frag, b: {source: a.frag, output: a}}", "which is the folder of a"},
      {"output: '{X}.spv'\nshaders: {a: {source: a.frag, permutations: {X: [a, A]}}}", "on some disks"},
      {"output: '{name}.{ext}'\nshaders: {a: a.frag}\nbackends: {b: {format: glsl}, c: {format: essl}}",
       "add {backend}"},
      {"output: '{X}/a.spv'\nshaders: {a: {source: a.frag, permutations: {X: [..]}}}",
       "cannot be written to '../a.spv'"},
      {"output: ../a.spv\nshaders: {a: a.frag}", "cannot name a file below the output folder"},
      {"output: /a.spv\nshaders: {a: a.frag}", "cannot name a file below the output folder"},
      {"output: '{name}.json'\nshaders: {index: a.frag}", "has a file of that name"},
      {"output: '{nmae}.spv'\nshaders: {a: a.frag}", "did you mean 'name'?"},
      {"output: '{name.spv'\nshaders: {a: a.frag}", "its braces do not pair"},
      {"output: {name}.spv\nshaders: {a: a.frag}", "put the pattern in quotes"},
      {"output: '{backend}/a.spv'\nshaders: {a: a.frag}", "has no 'backends'"},
  }));
  project.write("a.frag", project.read("src/blit.frag"));
  project.write("baker.yaml", settings);
  const Baked baked = project.bake();
  INFO(baked.err);
  CHECK(baked.status == 2);
  CHECK(baked.err.contains(message));
  CHECK_FALSE(project.exists("out"));
  CHECK(project.baker({"check"}).status == 2);
}

TEST_CASE("output: never replaces a source, an included manifest, a pack or the cache") {
  const Project project;
  project.write("more.yaml", "target: vulkan1.1\n");
  const std::string name = GENERATE("src/blit.frag", "more.yaml", "baker.yaml", "all.pack", "my.db");
  project.write("baker.yaml", "include: more.yaml\nshaders: {blit: src/blit.frag}\noutput: " + name);
  const std::map<std::string, std::string> sources = project.files("src");
  CHECK(project.bake({"--pack", "all.pack", "--cache", "my.db"}, ".").status != 0);
  CHECK(project.files("src") == sources);
  CHECK(project.read("more.yaml") == "target: vulkan1.1\n");
  CHECK(project.read("baker.yaml").starts_with("include"));
}

TEST_CASE("output: never replaces a source of a shader that is not baked") {
  const Project project;
  project.write("light.frag", project.read("src/blit.frag"));
  project.write("baker.yaml", project.read("baker.yaml") +
                                  "  light: {source: light.frag, format: glsl, output: '{name}.{ext}'}\n");
  const std::string include = project.read("lib/light.glsl");
  CHECK(project.bake({"light"}, "lib").err.contains("among the sources"));
  CHECK(project.read("lib/light.glsl") == include);
  CHECK(project.bake({"light"}).status == 0);
}

TEST_CASE("output: a folder may become a file, and a file a folder") {
  const Project project;
  for (const char* option : {"", "output: '{name}'", ""}) {
    project.write("baker.yaml", std::string("shaders: {blit: src/blit.frag}\n") + option);
    CHECK(project.bake().status == 0);
    CHECK(project.files() == project.fresh_files());
  }
}

TEST_CASE("header: keeps the keys of the shaders that a profile skips") {
  const Project project;
  project.write("baker.yaml", project.read("baker.yaml") + "profiles: {small: {skip: mesh}}");
  REQUIRE(project.bake({"--header", "all.h"}).status == 0);
  CHECK(project.bake({"--header", "small.h", "--profile", "small"}).permutations == 1);
  CHECK(project.read("small.h") == project.read("all.h"));
}

TEST_CASE("bake: a glob's match fails if its pragma names no stage") {
  const Project project;
  project.write("a.glsl", "#version 450\n#pragma shader_stage(vertx)\nvoid main() {}\n");
  project.write("baker.yaml", "shaders: {'*': '*.glsl'}");
  const Baked baked = project.bake();
  CHECK(baked.failed == 1);
  CHECK(baked.err.contains("invalid stage for 'shader_stage' #pragma: 'vertx'"));
}

TEST_CASE("output: a bake of one shader takes over the name that another had") {
  const Project project;
  project.write("src/other.frag", "#version 450\nvoid main() {}\n");
  project.write(
      "baker.yaml",
      "shaders: {a: {source: src/blit.frag, output: 1.spv}, b: {source: src/other.frag, output: 2.spv}}");
  REQUIRE(project.bake().status == 0);
  project.write(
      "baker.yaml",
      "shaders: {a: {source: src/blit.frag, output: 2.spv}, b: {source: src/other.frag, output: 1.spv}}");
  REQUIRE(project.bake({"a"}).status == 0);
  CHECK(occurrences(project.read("out/index.json"), "2.spv") == 1);
  REQUIRE(project.bake().status == 0);
  CHECK(project.files() == project.fresh_files());
}

TEST_CASE("bake: is never stale after a change of -D, of a profile, of an included manifest or of a pragma") {
  const Project project;
  project.write("fill.glsl",
                "#version 450\n#pragma shader_stage(fragment)\nlayout(location = 0) out float x;\nvoid "
                "main() { x = N; }\n");
  project.write("more.yaml", "defines: {N: 1}\nprofiles: {a: {defines: {N: 5}}, b: {defines: {N: 6}}}\n");
  project.write("baker.yaml", "include: more.yaml\nshaders: {fill: fill.glsl}\n");
  const auto compiles = [&](const std::vector<std::string>& flags = {}) {
    const Baked baked = project.bake(flags);
    CHECK(baked.status == 0);
    CHECK(project.files() == project.fresh_files(flags));
    return baked.compiled;
  };
  CHECK(compiles() == 1);
  CHECK(compiles({"-DN=2"}) == 1);
  CHECK(compiles({"-D", "N=3", "--profile", "a"}) == 1);
  CHECK(compiles({"--profile", "a", "--profile", "b"}) == 1);
  CHECK(compiles({"--profile", "b", "--profile", "a"}) == 1);
  CHECK(compiles({"-D", "N=6"}) == 0);
  CHECK(compiles() == 0);
  project.edit("more.yaml", "N: 1", "N: 7");
  CHECK(compiles() == 1);
  project.edit("fill.glsl", "fragment", "vertex");
  CHECK(compiles() == 1);
  CHECK(json_at(project.read("out/index.json"), "/shaders/fill/stage") == "\"vert\"");
}

TEST_CASE("bake: under --strict, having nothing to bake is an error") {
  const Project project;
  REQUIRE(project.bake().status == 0);
  project.write("baker.yaml", GENERATE("shaders: {all: 'moved/*.frag'}",
                                       "shaders: {blit: {source: src/blit.frag, list: []}}"));
  const Baked strict = project.bake({"--strict"});
  CHECK(strict.status == 1);
  CHECK(strict.permutations == 0);
  CHECK(strict.err.contains("there is no permutation to bake"));
  CHECK(project.exists("out/blit/0.spv"));
  CHECK(project.baker({"check", "--strict"}).status == 1);
  CHECK(project.bake().status == 0);
  CHECK(project.bake({"--strict"}).status == 1);
}

}  // namespace baker::test
