#pragma once

#include "compiler/backend.hpp"

namespace baker::test {

/// What the back end makes of a module, with the IR checked after each pass. Giving up fails the test.
class Optimized {
 public:
  Optimized(Words input, BackendOptions options);

  /// How often an opcode or other word, such as "OpIAdd" or "Sqrt", stands in the disassembly.
  size_t count(std::string_view word) const;
  /// Whether both stand in the disassembly, and the first `earlier` comes before the first `later`.
  bool has_before(std::string_view earlier, std::string_view later) const;
  /// Of a compute shader, on lavapipe, for several contents of its buffer.
  bool computes_the_same() const;

  Words words;
  std::string text;

 private:
  Words input_;
};

/// `code` follows declarations of `int data[]`, and of `float real[]` over the same buffer.
Optimized compute(std::string_view code, const BackendOptions& options = {});
/// `code` follows declarations of `image`, `uv`, `mode`, `tint` and `color`.
Optimized fragment(std::string_view code, const BackendOptions& options = {});

}  // namespace baker::test
