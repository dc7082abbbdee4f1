// Most of piglit's fragment tests set uniforms, draw, and probe for one colour. Such a test needs no OpenGL:
// it becomes a compute shader that calls the fragment shader once for each draw.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace baker::test {

/// Constant uniforms make the optimizer work out the test's answer itself.
enum class Uniforms { constant, read_at_run_time };

class ShaderTest {
 public:
  /// From the text of a .shader_test file. What is not understood is left out, so only a run of the
  /// unoptimized shader tells whether the test is usable.
  explicit ShaderTest(std::string_view text);

  std::string compute_shader(Uniforms uniforms) const;
  std::vector<uint32_t> buffer() const;
  /// Which probe fails for what the shader left in the buffer. Empty when none does.
  std::string verdict(const std::vector<uint32_t>& buffer) const;

 private:
  void read_shader_line(const std::string& line);
  void read_command(const std::string& line);
  std::string assignment(const std::vector<std::string>& words) const;

  std::string extensions_;
  std::string source_;
  std::string output_ = "fragment_color";
  std::string assignments_;         ///< Since the last draw.
  std::vector<std::string> draws_;  ///< The assignments before each.
  std::vector<std::vector<float>> probes_;
};

}  // namespace baker::test
