#pragma once

#include <array>

#include "compiler/ir/module.hpp"
#include "compiler/optimize/evaluate.hpp"

namespace baker::ir {

/// The departures from IEEE 754 that a rewrite needs or that a module allows.
enum class Fp : uint8_t {
  none = 0,
  ignore_zero_sign = 1,
  assume_finite = 2,
  skip_flush = 4,   ///< A denormal may pass where an operation would have flushed it.
  reformulate = 8,  ///< Another formula may be used that is within Vulkan's precision for the operation.
  fast_math = 16,   ///< Operations may be regrouped and cancelled, whatever that does to rounding.
};

constexpr Fp operator|(Fp left, Fp right) {
  return Fp(static_cast<uint8_t>(left) | static_cast<uint8_t>(right));
}
constexpr Fp operator&(Fp left, Fp right) {
  return Fp(static_cast<uint8_t>(left) & static_cast<uint8_t>(right));
}
constexpr bool includes(Fp set, Fp subset) { return (set & subset) == subset; }

/// What a module's float controls, its decorations and the user's options allow to be done to float
/// arithmetic. Entry points may share functions, so the strictest one decides.
class FloatRules {
 public:
  FloatRules(const Module& module, bool fast_math);

  bool fast_math() const { return fast_math_; }
  /// The departures from IEEE 754 that the instruction allows. A `precise` or invariant one allows none.
  Fp liberties(const Instruction& instruction) const;
  /// How the instruction would be evaluated on these operands.
  FloatMode mode(const Instruction& instruction, Ids operands) const;
  /// Whether the instruction has its own float-control decorations, which a replacement would lose.
  bool has_own_controls(const Instruction& instruction) const;

 private:
  /// A set of float widths, such as `16 | 64`.
  using Widths = uint32_t;

  void read_fast_math_defaults(Id entry_point);
  Widths width_of(Id type) const;
  Widths widths_of(const Instruction& instruction, Ids operands) const;
  const AppliedDecoration* find(const Instruction& instruction, Decoration kind) const;
  uint32_t fast_math_flags(const Instruction& instruction, Widths widths) const;

  const Module& module_;
  bool fast_math_;
  Widths flushing_ = 0;
  Widths truncating_ = 0;
  std::array<uint32_t, 3> default_flags_{~0u, ~0u, ~0u};  ///< FPFastMathMode's, for 16, 32 and 64 bits.
};

}  // namespace baker::ir
