// Comparisons, by the orders of their operands for which they are true.
#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir::comparisons {

/// A set of the ways in which two numbers can compare.
using Orders = uint8_t;
inline constexpr Orders less = 1;
inline constexpr Orders equal = 2;
inline constexpr Orders greater = 4;
inline constexpr Orders unordered = 8;

/// Those for which the comparison is true. Zero for another opcode.
constexpr Orders orders_accepted_by(Op op) {
  using enum Op;
  switch (op) {
    case IEqual:
    case FOrdEqual: return equal;
    case INotEqual:
    case FOrdNotEqual: return less | greater;
    case ULessThan:
    case SLessThan:
    case FOrdLessThan: return less;
    case ULessThanEqual:
    case SLessThanEqual:
    case FOrdLessThanEqual: return less | equal;
    case UGreaterThan:
    case SGreaterThan:
    case FOrdGreaterThan: return greater;
    case UGreaterThanEqual:
    case SGreaterThanEqual:
    case FOrdGreaterThanEqual: return greater | equal;
    case FUnordEqual: return unordered | equal;
    case FUnordNotEqual: return unordered | less | greater;
    case FUnordLessThan: return unordered | less;
    case FUnordLessThanEqual: return unordered | less | equal;
    case FUnordGreaterThan: return unordered | greater;
    case FUnordGreaterThanEqual: return unordered | greater | equal;
    default: return 0;
  }
}

constexpr bool compares_floats(Op op) { return op >= Op::FOrdEqual && op <= Op::FUnordGreaterThanEqual; }

constexpr bool is_signed(Op op) {
  return op == Op::SLessThan || op == Op::SLessThanEqual || op == Op::SGreaterThan ||
         op == Op::SGreaterThanEqual;
}

/// Whether one is true exactly when the other is false, as with `a < b` and `a >= b` for integers.
inline bool are_opposite(const Instruction& one, const Instruction& other) {
  const Orders all = less | equal | greater | (compares_floats(one.op) ? unordered : 0);
  const Orders accepted = orders_accepted_by(one.op);
  return accepted != 0 && (accepted ^ orders_accepted_by(other.op)) == all &&
         one.operands == other.operands && is_signed(one.op) == is_signed(other.op) &&
         one.flags == other.flags;
}

}  // namespace baker::ir::comparisons
