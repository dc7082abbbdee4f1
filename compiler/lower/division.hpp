// Multipliers that divide exactly: Granlund and Montgomery, "Division by invariant integers using
// multiplication" (1994). Below, `high` is the upper half of the product of the dividend and the multiplier.
#pragma once

#include <cstdint>
#include <optional>

namespace baker::ir::lowering {

struct Reciprocal {
  uint64_t multiplier = 0;
  uint32_t shift = 0;
};

/// The quotient is `high >> shift`. Empty if no multiplier of this width serves each dividend up to
/// `largest`.
std::optional<Reciprocal> short_reciprocal(uint64_t divisor, uint32_t bits, uint64_t largest);

/// The quotient of any dividend is `(high + ((dividend - high) >> (divisor > 1))) >> shift`.
Reciprocal long_reciprocal(uint64_t divisor, uint32_t bits);

}  // namespace baker::ir::lowering
