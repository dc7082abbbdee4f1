// Decides comparisons, and drops masks, remainders and clamps that change nothing. Each fold holds for every
// input, NaN included: `clamp(x, 1, 2) < 0.5` is false, but `clamp(x, 1, 2) > 0.5` stays.
#include "compiler/optimize/fold_by_ranges.hpp"

#include "compiler/ir/constants.hpp"
#include "compiler/optimize/comparisons.hpp"
#include "compiler/optimize/value_ranges.hpp"

namespace baker::ir {
namespace {

using enum Op;
using namespace comparisons;

template <class Number>
Orders orders_of(Interval<Number> left, Interval<Number> right) {
  return (left.low < right.high ? less : 0) | (left.high > right.low ? greater : 0) |
         (left.low <= right.high && left.high >= right.low ? equal : 0);
}

Orders possible_orders(const Module& module, const Instruction& comparison) {
  const Op op = comparison.op;
  if (compares_floats(op)) {
    const FloatRange left = float_range(module, comparison.operands[0]);
    const FloatRange right = float_range(module, comparison.operands[1]);
    return orders_of(left.numbers, right.numbers) | (left.may_be_nan || right.may_be_nan ? unordered : 0);
  }
  const std::optional<IntegerRange> left = integer_range(module, comparison.operands[0]);
  const std::optional<IntegerRange> right = integer_range(module, comparison.operands[1]);
  if (!left || !right) return less | equal | greater;
  const Orders as_signed = orders_of(left->as_signed, right->as_signed);
  const Orders as_unsigned = orders_of(left->as_unsigned, right->as_unsigned);
  if (is_signed(op)) return as_signed;
  if (op != IEqual && op != INotEqual) return as_unsigned;
  const auto [low, high] = right->as_unsigned;
  const bool needs_impossible_bit = low == high && (low & ~int64_t{left->possible_bits}) != 0;
  return needs_impossible_bit || (as_signed & equal) == 0 ? less | greater : as_unsigned;
}

Id fold_comparison(Module& module, const Instruction& comparison, Orders accepted) {
  const Orders possible = possible_orders(module, comparison);
  if ((possible & accepted) == 0) return make_splat(module, comparison.type, 0);
  return (possible & ~accepted) == 0 ? make_splat(module, comparison.type, 1) : Id::none;
}

/// The last operand is a constant.
bool leaves_first_operand_alone(const Module& module, const Instruction& instruction) {
  const std::optional<IntegerRange> value = integer_range(module, instruction.operands[0]);
  const std::optional<IntegerRange> second = integer_range(module, instruction.operands[1]);
  const std::optional<IntegerRange> last = integer_range(module, instruction.operands.back());
  if (!value || !second || !last) return false;
  switch (instruction.op) {
    case BitwiseAnd:
      return last->as_unsigned.low == last->as_unsigned.high &&
             (value->possible_bits & ~last->possible_bits) == 0;
    case UMod: return value->as_unsigned.high < last->as_unsigned.low;
    case GlslUMin: return value->as_unsigned.high <= last->as_unsigned.low;
    case GlslSMin: return value->as_signed.high <= last->as_signed.low;
    case GlslUMax: return value->as_unsigned.low >= last->as_unsigned.high;
    case GlslSMax: return value->as_signed.low >= last->as_signed.high;
    case GlslUClamp:
      return value->as_unsigned.low >= second->as_unsigned.high &&
             value->as_unsigned.high <= last->as_unsigned.low;
    case GlslSClamp:
      return value->as_signed.low >= second->as_signed.high && value->as_signed.high <= last->as_signed.low;
    default: return false;
  }
}

constexpr bool narrows_integers(Op op) {
  return op == BitwiseAnd || op == UMod || op == UDiv || op == ShiftRightLogical ||
         op == ShiftRightArithmetic || op == GlslUMin || op == GlslSMin || op == GlslUMax || op == GlslSMax ||
         op == GlslUClamp || op == GlslSClamp;
}

}  // namespace

Id fold_by_ranges(Module& module, Id id) {
  const Instruction& instruction = module[id];
  const Orders accepted = orders_accepted_by(instruction.op);
  if ((accepted == 0 && !narrows_integers(instruction.op)) || instruction.flags.precise ||
      instruction.flags.invariant || !is_constant(module, instruction.operands.back()))
    return Id::none;
  if (accepted != 0) return fold_comparison(module, instruction, accepted);
  const std::optional<IntegerRange> result = integer_range(module, id);
  if (result && result->as_unsigned.low == result->as_unsigned.high)
    return make_splat(module, instruction.type, static_cast<uint64_t>(result->as_unsigned.low));
  const Id first = instruction.operands[0];
  return module[first].type == instruction.type && leaves_first_operand_alone(module, instruction) ? first
                                                                                                   : Id::none;
}

}  // namespace baker::ir
