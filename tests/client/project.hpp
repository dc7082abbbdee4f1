// A shader whose code, layout and health can each be edited. Its name and values need escaping in a URL.
#pragma once

#include "tests/harness/running_daemon.hpp"

namespace baker::test {

struct GlowProject : Scratch {
  static constexpr const char* name = "fx/glow";
  static constexpr const char* odd_value = "7 % 4 + (6 & 3)";
  static constexpr const char* manifest = R"yaml(
shaders:
  fx/glow:
    source: "glöw #1.frag"
    permutations: {LIT: bool, GAIN: ["1", "7 % 4 + (6 & 3)"]}
profiles:
  editor: {debug: true}
)yaml";

  GlowProject() {
    write("baker.yaml", manifest);
    edit("0.25");
  }

  /// `value` goes on line 4.
  void edit(const std::string& value, const std::string& members = "vec4 tint;") const {
    write("glöw #1.frag", "#version 450\nlayout(binding = 0) uniform Look { " + members +
                              " };\nlayout(location = 0) out vec4 result;\n"
                              "void main() { result = tint * (GAIN) + LIT + " +
                              value + "; }\n");
  }
};

}  // namespace baker::test
