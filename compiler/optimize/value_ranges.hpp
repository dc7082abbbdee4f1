// Bounds on a value, found by a short search through what it is computed from. For a vector they hold for
// every component.
#pragma once

#include <cmath>
#include <optional>

#include "compiler/ir/module.hpp"

namespace baker::ir {

template <class Number>
struct Interval {
  Number low;
  Number high;
};

/// The same bits, read as unsigned and as signed.
struct IntegerRange {
  Interval<int64_t> as_unsigned;
  Interval<int64_t> as_signed;
  uint32_t possible_bits = 0;  ///< The others are known to be zero.
};

struct FloatRange {
  Interval<double> numbers{-HUGE_VAL, HUGE_VAL};  ///< Of the values that are not NaN.
  bool may_be_nan = true;
};

/// Empty unless the value is an integer of at most 32 bits.
std::optional<IntegerRange> integer_range(const Module& module, Id value);

/// It never assumes that a value is finite, and follows no arithmetic, which a driver may regroup.
FloatRange float_range(const Module& module, Id value);

}  // namespace baker::ir
