// Bakes and packs of only the permutations in usage records.
#include <baker/client.hpp>
#include <catch2/catch.hpp>

#include "tests/harness/project.hpp"

namespace baker::test {
namespace {

struct UsedProject : Project {
  UsedProject() { write("play.usage", read_file(source_path("tests/formats/fixtures/usage-1")).value()); }

  std::string baked_names(std::vector<std::string> flags = {}) const {
    flags.insert(flags.end(), {"--usage", "play.usage"});
    const Baked baked = bake(flags);
    INFO(baked.err);
    CHECK(baked.status == 0);
    std::string names;
    for (const auto& [name, content] : files())
      names += name == "index.json" || content == "folder" ? "" : name + ' ';
    return names;
  }
};

}  // namespace

TEST_CASE("usage: only what a record has is baked and packed, and the header stays the same") {
  const UsedProject project;
  REQUIRE(project.bake({"--header", "all.hpp"}).status == 0);
  const std::string lit = project.read("out/mesh/9.spv");
  CHECK(project.baked_names({"--pack", "used.pack", "--header", "used.hpp"}) ==
        "blit/0.spv mesh/2.spv mesh/9.spv ");
  CHECK(project.read("used.hpp") == project.read("all.hpp"));

  const client::Pack pack = client::Pack::open(project.path("used.pack").c_str()).value;
  const client::Result<client::Shader> found = pack.shader("mesh", 9);
  REQUIRE(found);
  CHECK(std::string(reinterpret_cast<const char*>(found.value->code), found.value->code_size) == lit);
  CHECK_FALSE(pack.shader("mesh", 1));

  project.edit("play.usage", R"("QUALITY": "2")", R"("QUALITY": "1")");
  CHECK(project.baked_names() == "blit/0.spv mesh/2.spv mesh/5.spv ");
  CHECK(project.bake({"--usage", "play.usage"}).err.empty());
  CHECK(project.bake().permutations == Project::permutations);
  CHECK(project.files() == project.fresh_files());
}

TEST_CASE("usage: a record survives a change of axes") {
  const UsedProject project;
  const auto set_axes = [&](const std::string& axes) {
    project.write("baker.yaml",
                  "include_dirs: lib\noutput: '{LIT}{QUALITY}-{index}'\n"
                  "shaders: {mesh: {source: src/mesh.frag, permutations: {" +
                      axes + "}}}");
  };
  set_axes("QUALITY: [3, 2, 1, 0], FOG: flag, LIT: bool");
  CHECK(project.baked_names() == "00-7 12-9 ");
  set_axes("LIT: bool, QUALITY: [0, 1, 2]");
  CHECK(project.baked_names() == "00-0 12-5 ");
  set_axes("WET: {values: bool, default: 1}, LIT: bool, QUALITY: [0, 1]");
  CHECK(project.baked_names() == "00-1 ");
  const std::string warnings = project.bake({"--usage", "play.usage"}).err;
  CHECK(warnings.contains("has no WET, so it takes the default, 1"));
  CHECK(warnings.contains("QUALITY='2', which is no longer a value"));
  CHECK(warnings.contains("the shader 'blit', which the manifest lacks"));
}

TEST_CASE("usage: records merge, as users save them, and never replace another kind of file") {
  const UsedProject project;
  const std::string record = project.read("play.usage");
  project.write("mine.usage",
                "\xEF\xBB\xBF{\"shader\": \"blit\"}\r\n\r{\"values\": {\"LIT\": 1}, \"shader\": \"mesh\"}");
  const Outcome merged = project.baker({"usage", "merge", "mine.usage", "-o", "play.usage"});
  CHECK(merged.out == "play.usage: 4 permutations, 1 new\n");
  project.write("old.usage", record);
  CHECK(project.baker({"usage", "merge", "old.usage", "mine.usage", "-o", "-"}).out ==
        project.read("play.usage"));
  CHECK(project.bake({"--usage", "old.usage", "--usage", "mine.usage"}).permutations == 4);

  const std::string source = project.read("src/blit.frag");
  CHECK(project.baker({"usage", "merge", "mine.usage", "-o", "src/blit.frag"}).status == 2);
  CHECK(project.read("src/blit.frag") == source);
  project.write("bad.usage", record + "<<<<<<< HEAD\n");
  CHECK(project.baker({"usage", "merge", "mine.usage", "-o", "bad.usage"})
            .err.contains("bad.usage:5: error: this is a merge conflict"));
  CHECK(project.read("bad.usage") == record + "<<<<<<< HEAD\n");
  CHECK(project.bake({"--usage", "bad.usage"}).status == 2);
  project.write("empty.usage", "");
  CHECK(project.bake({"--usage", "empty.usage"}).err.contains("the file is empty"));
  CHECK(project.baker({"usage", "merge", "mine.usage", "-o", "empty.usage"}).status == 0);
  CHECK(project.bake({"--usage", "missing.usage"}).status == 2);
}

}  // namespace baker::test
