#include <catch2/catch.hpp>

#include "tests/harness/scratch.hpp"

namespace baker::test {
namespace {

TEST_CASE("package: the .deb and the .tar.gz each bake the example, and have their manual and completion") {
  const Scratch folder;
  const auto output_of = [&](const std::string& script) {
    const Outcome outcome = folder.run({"bash", "-ec", script, program_path("../CPackConfig.cmake")});
    INFO(script + '\n' + outcome.out + outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  };
  output_of(
      R"(cpack --config "$0" -B "$PWD" && dpkg-deb -x *.deb deb && mkdir tar && tar -xf *.tar.gz -C tar --strip-components=1)");
  CHECK(output_of("dpkg-deb -f *.deb Depends").contains("libsqlite3"));
  for (const std::string root : {"deb/usr", "tar"}) {
    const std::string start = "cd " + root + " && PATH=$PWD/bin:$PATH && ";
    CHECK(output_of(start + "baker bake --strict -m share/shader-baker/examples/baker.yaml -o out")
              .contains("written"));
    CHECK(output_of(start + "baker-glslc --version && baker --version").contains("\nglslang 1"));
    const std::string page = output_of(start + "groff -ww -man -Tascii -P-cbu share/man/man1/baker.1 2>&1");
    CHECK(
        (page.contains("baker cache verify") && page.contains("--pack FILE") && !page.contains("warning:")));
    const auto completions = [&](const std::string& words) {
      return output_of(start + ". share/bash-completion/completions/baker; COMP_WORDS=(baker " + words +
                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _baker || true; echo ${COMPREPLY[*]}");
    };
    CHECK(completions("ba") == "bake\n");
    CHECK(completions("cache v") == "verify\n");
    CHECK(completions("bake --man") == "--manifest\n");
  }
}

}  // namespace
}  // namespace baker::test
