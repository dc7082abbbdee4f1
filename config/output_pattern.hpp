// The manifest's `output` option, which names the file of each permutation, as in "{name}.{index}.{ext}".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/result.hpp"

namespace baker::config {

struct Shader;

struct OutputPattern {
  struct Part {
    std::string text;
    bool is_placeholder = false;  ///< If so, `text` is the name between the braces.

    bool operator==(const Part&) const = default;
  };

  std::vector<Part> parts;

  static Result<OutputPattern> parse(std::string_view text);

  bool uses(std::string_view placeholder) const;
  /// Fails if a placeholder has no value for this shader.
  Result<void> check(const Shader& shader) const;
  /// The path below the output folder. `check` must have passed.
  std::string expand(const Shader& shader, uint64_t index, std::string_view extension) const;

  bool operator==(const OutputPattern&) const = default;
};

/// Why `path` cannot be a path below the output folder on every system, or nothing if it can.
std::string_view objection_to_output_path(std::string_view path);

}  // namespace baker::config
