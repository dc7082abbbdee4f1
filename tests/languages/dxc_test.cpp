// The tests of dxc that need more than the command line. dxc_test.py has the others.
#include <catch2/catch.hpp>
#include <filesystem>

#include "compiler/compiler_args.hpp"
#include "compiler/reflect/reflect_dxil.hpp"
#include "compiler/reflect/reflection_json.hpp"
#include "support/files.hpp"
#include "tests/harness/compute.hpp"
#include "tests/harness/project.hpp"
#include "tests/harness/spirv.hpp"

using namespace baker;
using namespace baker::test;

TEST_CASE("dxc: a module that baker has legalized computes the right values") {
  const Scratch folder;
  folder.write("sums.hlsl", read_file(source_path("tests/languages/hlsl/sums.hlsl")).value());
  folder.write("baker.yaml", "compiler: dxc\nshaders: {a: {source: sums.hlsl, stage: comp}}");
  folder.write("dxc",
               "#!/bin/sh\nexec python3 -SB '" + source_path("tests/languages/stand_in.py") + "' dxc \"$@\"");
  std::filesystem::permissions(folder.path("dxc"), std::filesystem::perms::owner_all);
  const Outcome baked = folder.run(
      {"env", "BAKER_DXC=" + folder.path("dxc"), program_path("baker"), "bake", "-o", "out", "--strict"});
  INFO(baked.err);
  REQUIRE(baked.status == 0);
  const std::vector<uint32_t> data{0, 0, 0, 0, 2, 3, 5, 7};
  CHECK(run_compute(words_of(folder.read("out/a/0.spv")), data) ==
        std::vector<uint32_t>{147, 79, 35, 24, 2, 3, 5, 7});
}

TEST_CASE("dxc: a damaged container has no reflection, or one that can be read back") {
  size_t containers = 0;
  const Path recorded = source_path("tests/languages/recorded/dxc");
  for (const std::string& name : names_in(recorded)) {
    const std::string whole = read_file(recorded / name).value();
    if (!whole.starts_with("DXBC") || !reflect_dxil(whole)) continue;
    ++containers;
    for (size_t at = 0; at < whole.size(); at += 7) {
      CHECK_FALSE(reflect_dxil(std::string_view(whole).substr(0, at / 8)));
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
      if (const std::optional<Reflection> reflection = reflect_dxil(damaged))
        CHECK(parse_reflection(print_reflection(*reflection)));
    }
  }
  CHECK(containers > 10);
}

TEST_CASE("compiler_args: no word names an output, a plug-in, a program or a file") {
  using Words = std::vector<std::string>;
  for (const Words& words : {Words{"-all_resources_bound", "-Zpr", "-Wno-conversion"},
                             {"-fvk-bind-globals", "0", "1"},
                             {"-HV", "2018", "-DNAME=two words"},
                             {"-warnings-disable", "39001"}})
    CHECK(objection_to_compiler_args(words).empty());
  for (const auto& [words, reason] : {std::pair(Words{"-Fo", "x"}, "an output"),
                                      {{"-Fhx.h"}, "an output"},
                                      {{"-getprivatex"}, "an output"},
                                      {{"-MF", "x"}, "an output"},
                                      {{"--depfile", "x"}, "an output"},
                                      {{"-external", "x.dll"}, "a plug-in"},
                                      {{"-dxc-path", "x"}, "another program"},
                                      {{"-Xdxc", "-Fo"}, "another program"},
                                      {{"-HV", "@more"}, "a file of arguments"},
                                      {{"-I", "x"}, "include_dirs"},
                                      {{"-setrootsignature", "x"}, "a file that the key lacks"},
                                      {{"-Tps_6_0"}, "baker sets that"},
                                      {{"/Fo", "x"}, "neither a flag"},
                                      {{"other.hlsl"}, "neither a flag"},
                                      {{"-Zpr -Fo x"}, "an item of its own"},
                                      {{"-HV"}, "ends before the value"}})
    CHECK_THAT(objection_to_compiler_args(words), Catch::Contains(reason));
}
