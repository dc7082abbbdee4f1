// Vulkan lets a driver ignore the sign of zero, assume finite values and rearrange arithmetic, unless the
// module says otherwise. The optimizer makes the same assumptions, but reassociates only under fast_math.
#include "compiler/optimize/float_rules.hpp"

#include "compiler/ir/constants.hpp"

namespace baker::ir {
namespace {

// SPV_KHR_float_controls2, which older grammars do not name.
constexpr ExecutionMode fp_fast_math_default{6028};
constexpr uint32_t not_nan = 0x1;
constexpr uint32_t not_inf = 0x2;
constexpr uint32_t no_signed_zero = 0x4;
constexpr uint32_t allow_reciprocal = 0x8;
constexpr uint32_t allow_transform = 0x40000;  // Implies contraction and reassociation.

constexpr uint32_t round_to_nearest_even = 0;

constexpr bool is_float_width(uint32_t bits) { return bits == 16 || bits == 32 || bits == 64; }
constexpr uint32_t slot_of(uint32_t width) { return width / 32; }

}  // namespace

FloatRules::FloatRules(const Module& module, bool fast_math) : module_(module), fast_math_(fast_math) {
  for (Id id : module.execution_modes) {
    const Instruction& mode = module[id];
    const auto kind = mode.as<ExecutionMode>(0);
    if (kind == fp_fast_math_default) read_fast_math_defaults(mode.operands[0]);
    if (mode.literals.size() != 2 || !is_float_width(mode.literals[1])) continue;
    const uint32_t width = mode.literals[1];
    if (kind == ExecutionMode::DenormFlushToZero) flushing_ |= width;
    if (kind == ExecutionMode::RoundingModeRTZ) truncating_ |= width;
    if (kind == ExecutionMode::SignedZeroInfNanPreserve) {
      default_flags_[slot_of(width)] &= ~(not_nan | not_inf | no_signed_zero);
    }
  }
}

/// Once an entry point declares FPFastMathDefault for one type, the other types allow no fast math at all.
void FloatRules::read_fast_math_defaults(Id entry_point) {
  std::array<uint32_t, 3> flags{};
  for (Id id : module_.execution_modes) {
    const Instruction& mode = module_[id];
    if (mode.as<ExecutionMode>(0) != fp_fast_math_default || mode.operands[0] != entry_point) continue;
    if (const Widths width = width_of(mode.operands[1]); width != 0) {
      flags[slot_of(width)] = constant_index(module_, mode.operands[2]).value_or(0);
    }
  }
  for (size_t slot = 0; slot < flags.size(); ++slot) default_flags_[slot] &= flags[slot];
}

FloatRules::Widths FloatRules::width_of(Id type) const {
  const Instruction& definition = module_[type];
  const bool wraps_floats =
      definition.op == Op::TypeMatrix || (definition.op == Op::TypeStruct && !definition.operands.empty());
  const TypeFacts facts = module_.facts(wraps_floats ? definition.operands[0] : type);
  return facts.scalar == Scalar::real ? facts.bits : 0;
}

FloatRules::Widths FloatRules::widths_of(const Instruction& instruction, Ids operands) const {
  const bool hides_halves = instruction.op == Op::GlslPackHalf2x16 ||
                            instruction.op == Op::GlslUnpackHalf2x16 || instruction.op == Op::QuantizeToF16;
  Widths widths = width_of(instruction.type) | (hides_halves ? 16 : 0);
  for (Id operand : operands) widths |= width_of(module_[operand].type);
  return widths;
}

const AppliedDecoration* FloatRules::find(const Instruction& instruction, Decoration kind) const {
  if (instruction.decorations == 0) return nullptr;
  for (const AppliedDecoration& decoration : module_.decorations(instruction)) {
    if (decoration.kind == kind) return &decoration;
  }
  return nullptr;
}

uint32_t FloatRules::fast_math_flags(const Instruction& instruction, Widths widths) const {
  if (instruction.flags.precise || instruction.flags.invariant) return 0;
  if (const AppliedDecoration* own = find(instruction, Decoration::FPFastMathMode))
    return Literals(own->literals)[0];
  uint32_t flags = ~0u;
  for (uint32_t width : {16, 32, 64}) {
    if ((widths & width) != 0) flags &= default_flags_[slot_of(width)];
  }
  return flags;
}

Fp FloatRules::liberties(const Instruction& instruction) const {
  if (instruction.flags.precise || instruction.flags.invariant) return Fp::none;
  const Widths widths = widths_of(instruction, instruction.operands);
  const uint32_t flags = fast_math_flags(instruction, widths);
  const auto given = [&](uint32_t wanted, Fp liberty) {
    return (flags & wanted) == wanted ? liberty : Fp::none;
  };
  const bool rounds_as_usual = (widths & truncating_) == 0 && !find(instruction, Decoration::FPRoundingMode);
  return given(no_signed_zero, Fp::ignore_zero_sign) | given(not_nan | not_inf, Fp::assume_finite) |
         ((widths & flushing_) == 0 ? Fp::skip_flush : Fp::none) |
         given(allow_transform, rounds_as_usual ? Fp::reformulate : Fp::none) |
         given(allow_transform | allow_reciprocal, fast_math_ && rounds_as_usual ? Fp::fast_math : Fp::none);
}

FloatMode FloatRules::mode(const Instruction& instruction, Ids operands) const {
  const Widths widths = widths_of(instruction, operands);
  const AppliedDecoration* rounding = find(instruction, Decoration::FPRoundingMode);
  return {.flushes_denormals = (widths & flushing_) != 0,
          .rounds_to_nearest = rounding ? Literals(rounding->literals)[0] == round_to_nearest_even
                                        : (widths & truncating_) == 0,
          .may_approximate = (fast_math_flags(instruction, widths) & allow_transform) != 0};
}

bool FloatRules::has_own_controls(const Instruction& instruction) const {
  return find(instruction, Decoration::FPFastMathMode) || find(instruction, Decoration::FPRoundingMode);
}

}  // namespace baker::ir
