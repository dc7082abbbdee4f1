// `baker init`, `baker list` and `baker cache`, as a user runs them.
#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/harness/scratch.hpp"

namespace baker::test {

TEST_CASE("init: writes a manifest that bakes, and never replaces one") {
  const Scratch folder;
  CHECK(folder.baker({"init"}).status == 2);
  folder.write("shaders/fx/fill.comp", "#version 450\n#include \"size.glsl\"\nvoid main() {}\n");
  folder.write("shaders/lib/size.glsl", "#ifdef WIDE\nlayout(local_size_x = 64) in;\n#endif\n");
  REQUIRE(folder.baker({"init", "shaders"}).status == 0);
  CHECK(folder.read("baker.yaml").contains("# WIDE: flag"));
  CHECK(folder.baker({"bake", "-o", "out"}).status == 0);
  CHECK(folder.exists("out/fx/fill.comp/0.spv"));

  folder.write("baker.yaml", "mine");
  CHECK(folder.baker({"init"}).status == 2);
  CHECK(folder.read("baker.yaml") == "mine");
}

TEST_CASE("init: takes macros and include folders, and names the includes that it cannot find") {
  const Scratch folder;
  folder.write("shaders/a.comp", "#version 450\n#include \"far.h\"\nvoid main() { int x = SIZE; }\n");
  folder.write("sdk/far.h", "#ifndef GPU\n#error\n#endif\n");
  CHECK(folder.baker({"init", "shaders", "-m", "first.yaml"}).err.ends_with("'include_dirs': far.h\n"));
  CHECK(folder.baker({"init", "shaders", "-Isdk", "-DGPU", "-D", "SIZE=4"}).err.empty());
  CHECK_FALSE(folder.read("baker.yaml").contains("# GPU"));
  CHECK(folder.baker({"bake", "-o", "out"}).status == 0);
}

TEST_CASE("list: prints permutations and counts without compiling") {
  const Scratch folder;
  folder.write("a.frag", "not GLSL");
  folder.write("baker.yaml", R"(
shaders:
  plain: a.frag
  mesh: {source: a.frag, permutations: {LIT: bool, Q: [low, 'a"b']}, exclude: LIT && Q == low}
profiles: {unlit: {only: "!LIT"}}
)");
  CHECK(folder.baker({"list"}).out == R"(plain: 1 permutation
mesh: 3 permutations of 4 combinations
  0  LIT=0 Q=low
  2  LIT=0 Q=a"b
  3  LIT=1 Q=a"b
4 permutations in 2 shaders
)");
  CHECK(folder.baker({"list", "mesh", "--count", "--profile", "unlit"}).out ==
        "mesh: 2 permutations of 4 combinations\n2 permutations in 1 shader\n");
  const std::string last = R"({"index": 3, "values": {"LIT": "1", "Q": "a\"b"}})";
  CHECK(folder.baker({"list", "--json"}).out.contains(last));
  const Outcome unknown = folder.baker({"list", "msh"});
  CHECK(unknown.status == 2);
  CHECK(unknown.err.contains("did you mean 'mesh'?"));
}

TEST_CASE("cache command: stats counts, and verify exits with 1 on damage") {
  const Scratch folder;
  const Outcome absent = folder.baker({"cache", "verify", "--cache", "cache.db"});
  CHECK(absent.status == 0);
  CHECK(absent.err.contains("there is no cache at 'cache.db'"));
  CHECK_FALSE(folder.exists("cache.db"));

  std::filesystem::copy_file(source_path("tests/formats/fixtures/cache-1.db"), folder.path("cache.db"));
  const Outcome stats = folder.baker({"cache", "stats", "--cache", "cache.db", "--json"});
  CHECK(stats.out.contains(R"("entries": 3, "unoptimized": 1, "binaries": 2, "binary_bytes": 8000)"));
  CHECK(folder.baker({"cache", "verify", "--cache", "cache.db"}).status == 0);

  std::string bytes = folder.read("cache.db");
  bytes[bytes.find("a warning")] = 'A';
  folder.write("cache.db", bytes);
  const Outcome damaged = folder.baker({"cache", "verify", "--cache", "cache.db"});
  CHECK(damaged.status == 1);
  CHECK(damaged.err.contains("is damaged"));
}

}  // namespace baker::test
