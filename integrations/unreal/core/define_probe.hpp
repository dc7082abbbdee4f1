// Reads a permutation's defines through the engine's own preprocessor. Epic's reference has no call that
// lists them in current engines, but it has one that preprocesses a source with them. The probe is a source
// that prints the value of each identifier of a shader that is a macro, so it finds the platform's macros
// too.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace baker::unreal {

class DefineProbe {
 public:
  /// Define this macro as 1 beside the permutation's own. It shows that defines reach the preprocessor.
  static constexpr const char* control_macro = "SHADER_BAKER_CONTROL";

  /// `sources` has the text of a shader and of all that it includes. Names that start with two underscores
  /// belong to the compiler, and are not probed.
  explicit DefineProbe(const std::vector<std::string>& sources);

  std::string source() const;
  /// From the preprocessor's output for `source()`. Empty if the control macro, which is last, is missing.
  std::optional<std::map<std::string, std::string>> read(const std::string& preprocessed) const;

 private:
  std::vector<std::string> names_;
};

}  // namespace baker::unreal
