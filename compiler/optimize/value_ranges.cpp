#include "compiler/optimize/value_ranges.hpp"

#include <algorithm>
#include <bit>

#include "compiler/ir/constants.hpp"
#include "compiler/optimize/evaluate_float.hpp"

namespace baker::ir {
namespace {

/// Instructions that one search looks at. This also ends the search round a loop.
constexpr int max_steps = 24;

using Integers = Interval<int64_t>;

template <class Number>
Interval<Number> hull(Interval<Number> one, Interval<Number> other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}
template <class Number>
Interval<Number> minimum(Interval<Number> one, Interval<Number> other) {
  return {std::min(one.low, other.low), std::min(one.high, other.high)};
}
template <class Number>
Interval<Number> maximum(Interval<Number> one, Interval<Number> other) {
  return {std::max(one.low, other.low), std::max(one.high, other.high)};
}

/// The operands of which the instruction only picks or regroups components.
std::vector<Id> chosen_from(const Instruction& instruction) {
  const Ids operands = instruction.operands;
  std::vector<Id> sources;
  switch (instruction.op) {
    case Op::Select: return {operands[1], operands[2]};
    case Op::VectorShuffle:
      if (std::ranges::count(instruction.literals, ~0u) != 0) return {};
      [[fallthrough]];
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert: return {operands.begin(), operands.end()};
    case Op::Phi:
      for (uint32_t pair = 0; pair < operands.size(); pair += 2) sources.push_back(operands[pair]);
      return sources;
    default: return {};
  }
}

/// Integers of one width.
class Width {
 public:
  explicit Width(uint32_t bits) : size_(int64_t{1} << bits) {}

  IntegerRange any() const {
    return {{0, size_ - 1}, {-size_ / 2, size_ / 2 - 1}, static_cast<uint32_t>(size_ - 1)};
  }

  /// Of a result that lies in the interval before it wraps round, and has no other bits than `mask`.
  IntegerRange within(Integers exact, uint32_t mask = ~0u) const {
    IntegerRange range = any();
    if (exact.high >= size_ || exact.low < -size_ / 2) exact = range.as_unsigned;
    mask &= range.possible_bits;
    if (exact.low >= 0) {
      exact.high = std::min<int64_t>(exact.high, mask);
      mask &= static_cast<uint32_t>(std::bit_ceil(static_cast<uint64_t>(exact.high) + 1) - 1);
      range.as_unsigned = exact;
      if (exact.high < size_ / 2) range.as_signed = exact;
    } else if (exact.high < size_ / 2) {
      range.as_signed = exact;
      if (exact.high < 0) range.as_unsigned = {exact.low + size_, exact.high + size_};
    }
    if (exact.low >= size_ / 2) range.as_signed = {exact.low - size_, exact.high - size_};
    range.possible_bits = mask;
    return range;
  }
  IntegerRange with_bits(uint32_t mask) const { return within(any().as_unsigned, mask); }

  /// The reading in which the values lie closer together.
  static Integers tightest(const IntegerRange& range) {
    const auto length = [](Integers each) { return each.high - each.low; };
    return length(range.as_signed) <= length(range.as_unsigned) ? range.as_signed : range.as_unsigned;
  }

 private:
  int64_t size_;
};

IntegerRange hull(const IntegerRange& one, const IntegerRange& other) {
  return {hull(one.as_unsigned, other.as_unsigned), hull(one.as_signed, other.as_signed),
          one.possible_bits | other.possible_bits};
}

FloatRange hull(const FloatRange& one, const FloatRange& other) {
  return {hull(one.numbers, other.numbers), one.may_be_nan || other.may_be_nan};
}

/// With a NaN among the operands, the result may be either of them.
FloatRange min_or_max(const FloatRange& one, const FloatRange& other, bool is_min) {
  Interval<double> numbers =
      is_min ? minimum(one.numbers, other.numbers) : maximum(one.numbers, other.numbers);
  if (one.may_be_nan) numbers = hull(numbers, other.numbers);
  if (other.may_be_nan) numbers = hull(numbers, one.numbers);
  return {numbers, one.may_be_nan || other.may_be_nan};
}

class Search {
 public:
  explicit Search(const Module& module) : module_(module) {}

  std::optional<IntegerRange> integer(Id value) {
    value = module_.resolve(value);
    const TypeFacts facts = module_.facts_of_value(value);
    if (!facts.is_integer() || facts.bits > 32) return std::nullopt;
    const Width width(facts.bits);
    if (const std::optional<Components> bits = constant_components(module_, value)) {
      const auto exactly = [&](uint64_t each) {
        return width.within({static_cast<int64_t>(each), static_cast<int64_t>(each)},
                            static_cast<uint32_t>(each));
      };
      IntegerRange range = exactly((*bits)[0]);
      for (uint32_t at = 1; at < facts.components; ++at) range = hull(range, exactly((*bits)[at]));
      return range;
    }
    if (module_[value].block == Id::none || --steps_left_ < 0) return width.any();
    return integer_result(module_[value], width, facts.bits).value_or(width.any());
  }

  FloatRange real(Id value) {
    value = module_.resolve(value);
    const TypeFacts facts = module_.facts_of_value(value);
    if (facts.scalar != Scalar::real) return {};
    if (const std::optional<Components> bits = constant_components(module_, value)) {
      FloatRange range = exactly(float_value((*bits)[0], facts.bits));
      for (uint32_t at = 1; at < facts.components; ++at)
        range = hull(range, exactly(float_value((*bits)[at], facts.bits)));
      return range;
    }
    return module_[value].block == Id::none || --steps_left_ < 0 ? FloatRange() : real_result(module_[value]);
  }

 private:
  /// A number that is small enough to be a denormal at some width may be flushed to zero.
  static FloatRange exactly(double number) {
    if (std::isnan(number)) return {};
    return std::abs(number) < 0x1p-14 ? FloatRange{{std::min(number, 0.0), std::max(number, 0.0)}, false}
                                      : FloatRange{{number, number}, false};
  }

  std::optional<IntegerRange> integer_choice(Ids sources) {
    std::optional<IntegerRange> all;
    for (Id source : sources) {
      const std::optional<IntegerRange> each = integer(source);
      if (!each) return std::nullopt;
      all = all ? hull(*all, *each) : each;
    }
    return all;
  }

  std::optional<IntegerRange> integer_result(const Instruction& instruction, const Width& width,
                                             uint32_t bits) {
    using enum Op;
    const Op op = instruction.op;
    if (const std::vector<Id> sources = chosen_from(instruction); !sources.empty())
      return integer_choice(sources);
    if (!is_componentwise(op) && op != Bitcast) return std::nullopt;
    const std::optional<IntegerRange> a = integer(instruction.operands[0]);
    if (!a) return std::nullopt;
    const uint32_t source_bits = module_.facts_of_value(instruction.operands[0]).bits;
    if (op == Bitcast) return source_bits == bits ? a : std::nullopt;
    if (op == UConvert) return width.within(a->as_unsigned, a->possible_bits);
    if (op == SConvert) return width.within(a->as_signed);
    if (op == BitCount) return width.within({0, std::popcount(a->possible_bits)});
    if (instruction.operands.size() < 2) return std::nullopt;
    const std::optional<IntegerRange> b = integer(instruction.operands[1]);
    if (!b) return std::nullopt;
    if (instruction.operands.size() == 2) return binary_result(op, *a, *b, width, bits);
    const std::optional<IntegerRange> c = integer(instruction.operands[2]);
    if (!c) return std::nullopt;
    // The result of a clamp is undefined where its bounds are in the wrong order.
    if (op == GlslUClamp && b->as_unsigned.high <= c->as_unsigned.low)
      return width.within(minimum(maximum(a->as_unsigned, b->as_unsigned), c->as_unsigned));
    if (op == GlslSClamp && b->as_signed.high <= c->as_signed.low)
      return width.within(minimum(maximum(a->as_signed, b->as_signed), c->as_signed));
    if (op == BitFieldUExtract && c->as_unsigned.high < bits)
      return width.within({0, (int64_t{1} << c->as_unsigned.high) - 1});
    return std::nullopt;
  }

  static std::optional<IntegerRange> binary_result(Op op, const IntegerRange& a, const IntegerRange& b,
                                                   const Width& width, uint32_t bits) {
    using enum Op;
    const Integers left = a.as_unsigned;
    const Integers right = b.as_unsigned;
    const Integers x = Width::tightest(a);
    const Integers y = Width::tightest(b);
    const bool is_one_shift = right.low == right.high && right.high < bits;
    switch (op) {
      case BitwiseAnd:
        return width.within({0, std::min(left.high, right.high)}, a.possible_bits & b.possible_bits);
      case BitwiseOr:
        return width.within({std::max(left.low, right.low), width.any().as_unsigned.high},
                            a.possible_bits | b.possible_bits);
      case BitwiseXor: return width.with_bits(a.possible_bits | b.possible_bits);
      case ShiftLeftLogical:
        return is_one_shift ? width.with_bits(a.possible_bits << right.low) : width.any();
      case ShiftRightLogical:
        return is_one_shift ? width.within({left.low >> right.low, left.high >> right.low},
                                           a.possible_bits >> right.low)
                            : width.any();
      case ShiftRightArithmetic:
        return is_one_shift ? width.within({a.as_signed.low >> right.low, a.as_signed.high >> right.low})
                            : width.any();
      case IAdd: return width.within({x.low + y.low, x.high + y.high});
      case ISub: return width.within({x.low - y.high, x.high - y.low});
      case IMul: {
        const int zeros = std::countr_zero(a.possible_bits) + std::countr_zero(b.possible_bits);
        const uint32_t mask = zeros < 32 ? ~0u << zeros : 0;
        const bool fits = right.high == 0 || left.high <= UINT32_MAX / right.high;
        return fits ? width.within({left.low * right.low, left.high * right.high}, mask)
                    : width.with_bits(mask);
      }
      case UDiv:
        return right.low > 0 ? width.within({left.low / right.high, left.high / right.low}) : width.any();
      case UMod: return right.low > 0 ? width.within({0, std::min(left.high, right.high - 1)}) : width.any();
      case GlslUMin: return width.within(minimum(left, right));
      case GlslUMax: return width.within(maximum(left, right));
      case GlslSMin: return width.within(minimum(a.as_signed, b.as_signed));
      case GlslSMax: return width.within(maximum(a.as_signed, b.as_signed));
      default: return std::nullopt;
    }
  }

  FloatRange real_result(const Instruction& instruction) {
    using enum Op;
    const Ids operands = instruction.operands;
    if (const std::vector<Id> sources = chosen_from(instruction); !sources.empty()) {
      FloatRange all = real(sources[0]);
      for (Id source : Ids(sources).from(1)) all = hull(all, real(source));
      return all;
    }
    switch (instruction.op) {
      case FNegate: {
        const FloatRange x = real(operands[0]);
        return {{-x.numbers.high, -x.numbers.low}, x.may_be_nan};
      }
      case GlslFAbs: {
        const FloatRange x = real(operands[0]);
        return {{0, std::max(-x.numbers.low, x.numbers.high)}, x.may_be_nan};
      }
      case GlslFMin:
      case GlslNMin:
      case GlslFMax:
      case GlslNMax: {
        const FloatRange first = real(operands[0]);
        return min_or_max(first, real(operands[1]), instruction.op == GlslFMin || instruction.op == GlslNMin);
      }
      case GlslFClamp:
      case GlslNClamp: {
        const FloatRange low = real(operands[1]);
        const FloatRange high = real(operands[2]);
        if (low.may_be_nan || high.may_be_nan || low.numbers.high > high.numbers.low) return {};
        return min_or_max(min_or_max(real(operands[0]), low, false), high, true);
      }
      case FMul:
        return module_.resolve(operands[0]) == module_.resolve(operands[1]) ? FloatRange{{0, HUGE_VAL}}
                                                                            : FloatRange();
      case GlslStep: return {{0, 1}, false};
      case ConvertUToF:
      case ConvertSToF: return converted(instruction);
      default: return {};
    }
  }

  /// Only integers that every width holds exactly keep their bounds.
  FloatRange converted(const Instruction& conversion) {
    constexpr int64_t exact = 2048;
    const std::optional<IntegerRange> source = integer(conversion.operands[0]);
    if (!source) return {};
    const auto [low, high] = conversion.op == Op::ConvertUToF ? source->as_unsigned : source->as_signed;
    return {{low >= -exact ? static_cast<double>(std::min(low, exact)) : -HUGE_VAL,
             high <= exact ? static_cast<double>(std::max(high, -exact)) : HUGE_VAL},
            false};
  }

  const Module& module_;
  int steps_left_ = max_steps;
};

}  // namespace

std::optional<IntegerRange> integer_range(const Module& module, Id value) {
  return Search(module).integer(value);
}

FloatRange float_range(const Module& module, Id value) { return Search(module).real(value); }

}  // namespace baker::ir
