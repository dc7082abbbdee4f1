// How ShaderMake spells options, on its command line and in its config files: `-Dx`, `-D x`, `--define x` or
// `--define=x`. Short switches may be bundled, and `--no-name` turns a switch off.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/result.hpp"

namespace baker::config {

struct ShaderMakeOption {
  char letter = 0;  ///< Zero for none.
  std::string_view name;
  /// A list gets a further item each time. A number may be in hexadecimal or octal, as in C.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::optional<uint32_t>*,
               std::vector<std::string>*>
      value;
  std::string_view help;
};

/// Stores the value of each option that `words` have. Any other word is an error.
Result<void> parse_shadermake_options(std::span<const std::string> words,
                                      std::span<const ShaderMakeOption> options);

/// Splits at spaces and tabs. Double quotes group, and are removed.
std::vector<std::string> split_words(std::string_view text);

}  // namespace baker::config
