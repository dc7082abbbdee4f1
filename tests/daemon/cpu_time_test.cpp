// A shell script stands in for dxc, so that the test knows how much CPU time a compile takes.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "tests/daemon/fixtures.hpp"

namespace baker::test {
namespace {

/// The time that the daemon gives for a compile in which dxc runs this command. `baker report` must agree.
double seconds_of_compile(std::string_view command) {
  const Scratch project;
  project.write("dxc", fmt::format(R"(#!/bin/sh
[ $# = 1 ] && echo 'libdxcompiler.so: 1.7(1.7.0.0)' && exit
while [ $# -gt 0 ] && [ "$1" != -Fo ]; do shift; done
[ $# = 0 ] && exit
{}
printf DXBC1234 > "$2"
)",
                                   command));
  std::filesystem::permissions(project.path("dxc"), std::filesystem::perms::owner_all);
  project.write("a.frag.hlsl", "float4 main() : SV_Target { return 1; }");
  project.write("baker.yaml", "target: dxil\nshaders: {a: a.frag.hlsl}");
  const std::string variable = "BAKER_DXC=" + project.path("dxc");

  RunningDaemon daemon(project, "", "", "env " + variable);
  REQUIRE(status_with(daemon, "permutations", 1)["diagnostics"] == json::array());
  const double seconds = body_of(daemon.get("/v1/permutations/a"))["permutations"][0]["seconds"];
  daemon.stop();
  const Outcome report =
      project.run({"env", variable, program_path("baker"), "report", "--json", "--cache", "cache.db"});
  CHECK(json::parse(report.out)["shaders"][0]["seconds"].get<double>() == Approx(seconds).margin(0.001));
  return seconds;
}

TEST_CASE("figures: times are CPU time, with that of an external compiler") {
  CHECK(seconds_of_compile("sleep 2") < 0.5);
  // The kernel ends the loop after one second of CPU time.
  CHECK(seconds_of_compile("(sh -c 'ulimit -t 1; while :; do :; done'; true) 2>/dev/null") > 0.9);
}

}  // namespace
}  // namespace baker::test
