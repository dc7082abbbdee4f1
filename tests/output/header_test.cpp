// Generated headers are compiled and run by the real compilers.
#include <catch2/catch.hpp>

#include "tests/harness/project.hpp"

using namespace baker::test;

namespace {

struct HeaderProject : Project {
  HeaderProject() {
    write("baker.yaml", R"(shaders:
  2d/blit: src/blit.frag
  "é's mesh":
    source: src/blit.frag
    permutations:
      TAPS: {values: [-1, 0.5, 9], default: 9, when: SHADOWS}
      SHADOWS: {values: bool, when: LIT}
      LIT: flag
      DEFAULT: {values: {float: {A: 1}, 'say "??/hi"': {A: 2}}}
)");
  }

  std::string output_of(const std::string& command) const {
    const Outcome built =
        run({"sh", "-c", command + " -Wall -Wextra -Wpedantic -Wshadow -Werror -o engine && ./engine"});
    INFO(built.err);
    CHECK(built.status == 0);
    return built.out;
  }
};

}  // namespace

TEST_CASE("header: keys give the daemon's indices in C and C++, and any name stays text") {
  const HeaderProject project;
  REQUIRE(
      project.bake({"--header", "keys.h", "--header", "keys.hpp", "--namespace", "fx", "--embed", "pack.c"})
          .status == 0);
  project.write("engine.c", R"(#include <stdio.h>
#include <string.h>
#include "keys.h"
int main(void) {
  FxSMesh key = FX_S_MESH_DEFAULTS;
  printf("%s %s %d", FX_2D_BLIT, FX_S_MESH, (int)fx_s_mesh_index(key));
  key.taps = FX_S_MESH_TAPS_MINUS_1;
  key.shadows = true;
  printf(" %d", (int)fx_s_mesh_index(key));
  key.lit = true;
  key.default_ = FX_S_MESH_DEFAULT_SAY_HI;
  printf(" %d", (int)fx_s_mesh_index(key));
  return memcmp(fx_pack, "BAKERPAK", 8) != 0 || fx_pack_size == 0;
})");
  CHECK(project.output_of("cc -std=c99 engine.c pack.c") == "2d/blit é's mesh 2 2 21");
  project.write("engine.cpp", R"(#include <stdio.h>
#include "keys.h"
#include "keys.hpp"
struct Axis { const char* name; const char* value; };
using fx::SMesh;
static_assert(SMesh().index() == 2 && fx::V2dBlit().index() == 0, "");
static_assert(SMesh{SMesh::Taps::minus_1, true}.index() == 2, "not lit, so no shadows, so no taps");
int main() {
  constexpr SMesh key{SMesh::Taps::v0_5, true, true, SMesh::Default::say_hi};
  printf("%s %d", key.name(), int(key.index() + fx::V2dBlit().axes<Axis>().size()));
  for (const Axis& axis : key.axes<Axis>()) printf(" %s=%s", axis.name, axis.value);
  return fx_pack_size == 0;
})");
  CHECK(project.output_of("c++ -std=c++14 engine.cpp -x c++ pack.c") ==
        "é's mesh 22 TAPS=0.5 SHADOWS=1 LIT=1 DEFAULT=say \"?\?/hi\"");
  CHECK(project.exists("out/é's mesh/21.spv"));
}

TEST_CASE("header: two names that would be one identifier are refused") {
  const Project project;
  project.write("baker.yaml", "shaders: {a.b: src/blit.frag, a-b: src/blit.frag}");
  for (const char* header : {"keys.h", "keys.hpp"}) {
    const Baked baked = project.bake({"--header", header});
    CHECK(baked.status == 1);
    CHECK(baked.err.contains("a.b and a-b would both be"));
  }
  CHECK(project.bake({"--header", "keys.h", "--namespace", "a;b"}).status == 2);
}
