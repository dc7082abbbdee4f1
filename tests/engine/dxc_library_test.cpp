// When workers load dxc's library, and when they run its program.
#include <catch2/catch.hpp>
#include <filesystem>

#include "support/system.hpp"
#include "tests/harness/scratch.hpp"

namespace baker::test {
namespace {

struct DxcProject : Scratch {
  DxcProject() {
    write(program, read_file(program_path("stand_in_dxc")).value());
    if (!is_windows) std::filesystem::permissions(path(program), std::filesystem::perms::owner_all);
    write(library, read_file(Path(program_path("baker")).parent() / "stand_in_dxcompiler.library").value());
    write("tools/version", "libdxcompiler.so: 1.9(1.9.0.0)\n");
    write("tools/binary", "DXBC1234");
    write("a.frag.hlsl", "float4 main() : SV_Target { return GAIN; }");
    write("baker.yaml", "target: dxil\nshaders: {a: {source: a.frag.hlsl, permutations: {GAIN: [1, 2, 3]}}}");
  }

  /// What the stand-ins did in a bake.
  std::string events() const {
    write("tools/events", "");
    const Outcome baked = run({"env", "BAKER_DXC=" + path(program), "STAND_IN_FOLDER=" + path("tools"),
                               program_path("baker"), "bake", "-o", "out", "-j1"});
    INFO(baked.err);
    REQUIRE(baked.status == 0);
    CHECK(read("out/a/2.dxil") == "DXBC1234");
    return read("tools/events");
  }

  const std::string program = is_windows ? "tools/dxc.exe" : "tools/dxc";
  const std::string library = "tools/" + library_file_name("dxcompiler");
};

TEST_CASE("dxcompiler: a worker loads it once") {
  const DxcProject project;
  CHECK(project.events() == "load library library library ");
  CHECK(project.events().empty());
}

TEST_CASE("dxcompiler: the program runs where the library is old, is damaged or is missing") {
  const DxcProject project;
  SECTION("old") { project.write("tools/version", "libdxcompiler.so: 1.7(1.7.0.0)\n"); }
  SECTION("damaged") { project.write(project.library, "not a library"); }
  SECTION("missing") { REQUIRE(remove_file(project.path(project.library))); }
  CHECK(project.events() == "program program program ");
}

}  // namespace
}  // namespace baker::test
