// Arithmetic, comparisons and conversions of values.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using enum ir::Op;

struct Counterparts {
  Op real, signed_integer, unsigned_integer, boolean = Nop;
};

constexpr Counterparts counterparts[] = {
    {FAdd, IAdd, IAdd},
    {FSub, ISub, ISub},
    {FMul, IMul, IMul},
    {FDiv, SDiv, UDiv},
    {FMod, SMod, UMod},
    {FNegate, SNegate, SNegate},
    {ShiftRightArithmetic, ShiftRightArithmetic, ShiftRightLogical},
    {FOrdLessThan, SLessThan, ULessThan},
    {FOrdGreaterThan, SGreaterThan, UGreaterThan},
    {FOrdLessThanEqual, SLessThanEqual, ULessThanEqual},
    {FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual},
    {FOrdEqual, IEqual, IEqual, LogicalEqual},
    {FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual},
    {GlslFAbs, GlslSAbs, Nop},
    {GlslFSign, GlslSSign, Nop},
    {GlslFMin, GlslSMin, GlslUMin},
    {GlslFMax, GlslSMax, GlslUMax},
    {GlslFClamp, GlslSClamp, GlslUClamp},
    {GlslFindSMsb, GlslFindSMsb, GlslFindUMsb},
    {BitFieldSExtract, BitFieldSExtract, BitFieldUExtract},
    {AtomicFAddEXT, AtomicIAdd, AtomicIAdd},
    {AtomicFMinEXT, AtomicSMin, AtomicUMin},
    {AtomicFMaxEXT, AtomicSMax, AtomicUMax},
    {GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd},
    {GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul},
    {GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin},
    {GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax},
    {GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd,
     GroupNonUniformLogicalAnd},
    {GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr},
    {GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor,
     GroupNonUniformLogicalXor},
};

// In the order of Operator.
constexpr Op operator_opcodes[] = {Nop,
                                   FAdd,
                                   FSub,
                                   FMul,
                                   FDiv,
                                   FMod,
                                   ShiftLeftLogical,
                                   ShiftRightArithmetic,
                                   BitwiseAnd,
                                   BitwiseOr,
                                   BitwiseXor,
                                   FOrdLessThan,
                                   FOrdGreaterThan,
                                   FOrdLessThanEqual,
                                   FOrdGreaterThanEqual,
                                   FOrdEqual,
                                   FUnordNotEqual,
                                   LogicalAnd,
                                   LogicalOr,
                                   LogicalNotEqual};

/// For an instruction that only moves components around.
Flags precision_only(Flags flags) { return {.relaxed = flags.relaxed}; }
Flags without_precise(Flags flags) { return {.relaxed = flags.relaxed, .non_uniform = flags.non_uniform}; }

}  // namespace

Op opcode_for(Op op, Basic basic) {
  if (is_float(basic)) return op;
  const auto* found = std::ranges::find(counterparts, op, &Counterparts::real);
  if (found == std::end(counterparts)) return op;
  return basic == Basic::boolean ? found->boolean
         : is_signed(basic)      ? found->signed_integer
                                 : found->unsigned_integer;
}

Id Emitter::unary(Op op, Id operand, const Type& result, Flags flags) {
  if (!result.is_matrix()) return builder_.emit(op, type_of(&result), {operand}, {}, flags);
  std::array<Id, 4> columns{};
  for (uint32_t column = 0; column < result.columns; ++column)
    columns[column] = unary(op, extract(operand, column), *element_of(result), flags);
  return builder_.emit(CompositeConstruct, type_of(&result), Ids(columns).first(result.columns), {},
                       without_precise(flags));
}

Id Emitter::binary(Operator op, TypedValue left, TypedValue right, const Type& result, Flags flags) {
  if ((op == Operator::equal || op == Operator::not_equal) && !left.type->is_scalar()) {
    const Id same =
        compare_whole(op == Operator::equal, left.id, right.id, *left.type, precision_only(flags));
    module_[same].flags.non_uniform = flags.non_uniform;
    return same;
  }
  if (op == Operator::multiply) return multiply(left, right, result, flags);
  if (op == Operator::divide && left.type->is_matrix() && right.type->is_scalar()) {
    const Id reciprocal =
        builder_.emit(FDiv, type_of(right.type), {small_constant(result.basic, 1), right.id});
    return multiply(left, {reciprocal, right.type}, result, flags);
  }
  return componentwise(opcode_for(operator_opcodes[static_cast<size_t>(op)], left.type->basic), left, right,
                       result, flags);
}

Id Emitter::multiply(TypedValue left, TypedValue right, const Type& result, Flags flags) {
  const bool scales = left.type->is_scalar() != right.type->is_scalar();
  Op op = Nop;
  if (scales && (!result.is_vector() || is_float(result.basic))) {
    if (left.type->is_scalar()) std::swap(left, right);
    op = result.is_vector() ? VectorTimesScalar : MatrixTimesScalar;
  } else if (left.type->is_matrix()) {
    op = right.type->is_matrix() ? MatrixTimesMatrix : MatrixTimesVector;
  } else if (right.type->is_matrix()) {
    op = VectorTimesMatrix;
  } else {
    return componentwise(opcode_for(FMul, result.basic), left, right, result, flags);
  }
  return builder_.emit(op, type_of(&result), {left.id, right.id}, {}, flags);
}

Id Emitter::componentwise(Op op, TypedValue left, TypedValue right, const Type& result, Flags flags) {
  for (TypedValue* side : {&left, &right}) {
    if (side->type->is_scalar()) side->id = splat(side->id, result.rows, precision_only(flags));
  }
  if (!result.is_matrix()) return builder_.emit(op, type_of(&result), {left.id, right.id}, {}, flags);
  std::array<Id, 4> columns{};
  for (uint32_t column = 0; column < result.columns; ++column) {
    const auto part = [&](TypedValue side) {
      return side.type->is_matrix() ? extract(side.id, column) : side.id;
    };
    columns[column] =
        builder_.emit(op, numeric_type(result.basic, result.rows), {part(left), part(right)}, {}, flags);
  }
  return builder_.emit(CompositeConstruct, type_of(&result), Ids(columns).first(result.columns), {},
                       without_precise(flags));
}

Id Emitter::compare_whole(bool is_equal, Id left, Id right, const Type& type, Flags flags) {
  const Id boolean = numeric_type(Basic::boolean), given = module_[left].type;
  if (type.is_scalar() || type.is_vector()) {
    require(given == type_of(&type) && module_[right].type == given, "a comparison of booleans in a block");
    if (type.basic == Basic::boolean) flags = {};
    const Id each = builder_.emit(opcode_for(is_equal ? FOrdEqual : FUnordNotEqual, type.basic),
                                  numeric_type(Basic::boolean, type.rows), {left, right}, {}, flags);
    return type.is_scalar() ? each : builder_.emit(is_equal ? All : Any, boolean, {each}, {}, flags);
  }
  Id result = Id::none;
  for (uint32_t index = 0; index < ir::element_count(module_, given); ++index) {
    const Id one = extract(left, index), other = extract(right, index);
    const Id part =
        compare_whole(is_equal, one, other,
                      *(type.is_structure() ? type.structure->members[index].type : element_of(type)), flags);
    result = index == 0
                 ? part
                 : builder_.emit(is_equal ? LogicalAnd : LogicalOr, boolean, {result, part}, {}, flags);
  }
  return result;
}

Id Emitter::convert(const Node& node) {
  const Type &from = *node[0].type, &to = *node.type;
  const Id value = value_of(node[0]);
  const Flags flags = without_precise(flags_of(node));
  if (to.cooperative && from.cooperative->back() != to.cooperative->back()) {
    builder_.add_capability(recent::matrix_conversions);
    if (from.basic == to.basic) return builder_.emit(recent::matrix_convert, type_of(&to), {value});
  }
  if (is_numeric(from.basic) && is_numeric(to.basic)) return convert_number({value, &from}, to, flags);
  const Op op = to.basic == Basic::acceleration_structure ? ConvertUToAccelerationStructureKHR
                : from.is_scalar()                        ? ConvertUToPtr
                : to.is_scalar()                          ? ConvertPtrToU
                                                          : Bitcast;
  return unary(op, value, to, flags);
}

Id Emitter::convert_number(TypedValue value, const Type& to, Flags flags) {
  const Basic from = value.type->basic;
  if (from == Basic::boolean)
    return builder_.emit(
        Select, type_of(&to),
        {value.id, small_constant(to.basic, 1, to.rows), small_constant(to.basic, 0, to.rows)}, {}, flags);
  if (to.basic == Basic::boolean) {
    const Id zero = small_constant(is_float(from) ? from : integer_of(bits_of(from), false), 0, to.rows);
    return builder_.emit(opcode_for(FUnordNotEqual, from), type_of(&to), {value.id, zero});
  }
  if (is_float(from))
    return unary(is_float(to.basic)    ? FConvert
                 : is_signed(to.basic) ? ConvertFToS
                                       : ConvertFToU,
                 value.id, to, flags);
  if (is_float(to.basic)) return unary(is_signed(from) ? ConvertSToF : ConvertUToF, value.id, to, flags);
  const Op resize = is_signed(from) ? SConvert : UConvert;
  if (is_signed(from) == is_signed(to.basic)) return unary(resize, value.id, to, flags);

  // The width changes first, and then the sign.
  if (bits_of(from) != bits_of(to.basic)) {
    const Basic between = integer_of(bits_of(to.basic), is_signed(from));
    value.id = unary(resize, value.id,
                     *(to.cooperative ? cooperative_matrix(context_.arena, between, *to.cooperative)
                                      : numeric(between, to.rows)),
                     {});
  }
  if (!builder_.is_specializing) return unary(Bitcast, value.id, to, flags);
  return builder_.emit(IAdd, type_of(&to),
                       {value.id, small_constant(integer_of(bits_of(to.basic), false), 0, to.rows)});
}

Id Emitter::splat(Id scalar, uint32_t rows, Flags flags) {
  if (rows == 1) return scalar;
  const Id type = builder_.intern(TypeVector, Id::none, {module_[scalar].type}, {rows});
  const std::array parts{scalar, scalar, scalar, scalar};
  return ir::is_constant(module_, scalar)
             ? builder_.intern(ConstantComposite, type, Ids(parts).first(rows))
             : builder_.emit(CompositeConstruct, type, Ids(parts).first(rows), {}, flags);
}

Id Emitter::extract(Id composite, uint32_t index, Flags flags) {
  return builder_.emit(CompositeExtract, ir::element_type(module_, module_[composite].type, index),
                       {composite}, {index}, flags);
}

}  // namespace baker::glsl
