// Picks the part that knows an opcode, and itself evaluates those that move, gather or pack lanes.
#include "compiler/optimize/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/optimize/evaluate_float.hpp"

namespace baker::ir {
namespace {

using enum Op;

/// Piece `index` of a value's bits, taken as one string that starts with the first lane's lowest.
uint64_t piece(const Value& value, uint32_t bits, uint32_t index) {
  const uint32_t lane_bits = value.shape.bits;
  uint64_t gathered = 0;
  for (uint32_t done = 0; done < bits; done += lane_bits) {
    const uint32_t position = index * bits + done;
    if (position / lane_bits >= value.shape.count()) break;
    gathered |= value[position / lane_bits] >> position % lane_bits << done;
  }
  return low_bits(gathered, bits);
}

/// Fixed-point fractions from -1 or 0 to 1.
struct Normalized {
  bool is_signed;
  uint32_t bits;

  double unit() const { return static_cast<double>((uint64_t{1} << (is_signed ? bits - 1 : bits)) - 1); }
  double clamp(double value) const { return std::clamp(value, is_signed ? -1.0 : 0.0, 1.0); }
};

Component pack_lane(const Operation& operation, uint32_t lane, uint32_t bits) {
  const Real value(operation, 0, lane);
  if (operation.op == GlslPackHalf2x16) return Real(value.value(), 16, operation.mode).bits();
  const Normalized format{operation.op == GlslPackSnorm4x8 || operation.op == GlslPackSnorm2x16, bits};
  const double steps = round_if_agreed(value.with(format.clamp(value.value()) * format.unit()).value());
  if (std::isnan(steps)) return std::nullopt;
  return low_bits(static_cast<int64_t>(steps), bits);
}

Component pack(const Operation& operation) {
  if (!operation.mode.rounds_to_nearest || !operation.mode.may_approximate) return std::nullopt;
  const uint32_t lanes = operation.operands[0].shape.lanes;
  uint64_t packed = 0;
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const Component part = pack_lane(operation, lane, 32 / lanes);
    if (!part) return std::nullopt;
    packed |= *part << lane * (32 / lanes);
  }
  return packed;
}

Component unpack(const Operation& operation, uint32_t lane) {
  const uint32_t bits = 32 / operation.result.lanes;
  const uint64_t part = piece(operation.operands[0], bits, lane);
  if (operation.op == GlslUnpackHalf2x16) {
    if (operation.mode.flushes_denormals && is_denormal(part, 16)) return std::nullopt;
    return float_result(float_value(part, 16), 32, operation.mode);
  }
  if (!operation.mode.rounds_to_nearest || !operation.mode.may_approximate) return std::nullopt;
  const Normalized format{operation.op == GlslUnpackSnorm4x8 || operation.op == GlslUnpackSnorm2x16, bits};
  const auto steps =
      static_cast<double>(format.is_signed ? sign_extend(part, bits) : static_cast<int64_t>(part));
  return float_bits(format.clamp(steps / format.unit()), 32);
}

/// A scalar operand holds four lanes of 8 bits.
uint64_t integer_dot(const Operation& operation) {
  const Shape shape = operation.operands[0].shape;
  const uint32_t bits = shape.lanes == 1 ? 8 : shape.bits;
  const auto factor = [&](uint32_t operand, uint32_t lane, bool is_signed) -> uint64_t {
    const uint64_t value = piece(operation.operands[operand], bits, lane);
    return is_signed ? sign_extend(value, bits) : value;
  };
  uint64_t total = 0;
  for (uint32_t lane = 0; lane < (shape.lanes == 1 ? 4u : shape.lanes); ++lane) {
    total += factor(0, lane, operation.op != UDot) * factor(1, lane, operation.op == SDot);
  }
  return total;
}

uint32_t count_true(const Value& value) {
  return static_cast<uint32_t>(std::ranges::count(value.components, 1u));
}

bool has_denormal(const Value& value) {
  return value.shape.scalar == Scalar::real && std::ranges::any_of(value.components, [&](uint64_t bits) {
           return is_denormal(bits, value.shape.bits);
         });
}

Component component(const Operation& operation, uint32_t index) {
  const Values in = operation.operands;
  const Shape result = operation.result;
  switch (operation.op) {
    case Select: return in[0][index] != 0 ? in[1][index] : in[2][index];
    case Any: return count_true(in[0]) != 0;
    case All: return count_true(in[0]) == in[0].shape.lanes;
    case Transpose: return in[0][index % result.lanes * result.columns + index / result.lanes];
    case VectorExtractDynamic:
      if (in[1][0] >= in[0].shape.lanes) return std::nullopt;
      return in[0][static_cast<uint32_t>(in[1][0])];
    case VectorInsertDynamic:
      if (in[2][0] >= in[0].shape.lanes) return std::nullopt;
      return in[2][0] == index ? in[1][0] : in[0][index];
    case Bitcast:
    case GlslPackDouble2x32:
    case GlslUnpackDouble2x32: return piece(in[0], result.bits, index);
    case SDot:
    case UDot:
    case SUDot: return integer_dot(operation);

    case GlslPackSnorm4x8:
    case GlslPackUnorm4x8:
    case GlslPackSnorm2x16:
    case GlslPackUnorm2x16:
    case GlslPackHalf2x16: return pack(operation);
    case GlslUnpackSnorm4x8:
    case GlslUnpackUnorm4x8:
    case GlslUnpackSnorm2x16:
    case GlslUnpackUnorm2x16:
    case GlslUnpackHalf2x16: return unpack(operation, index);

    case Dot:
    case OuterProduct:
    case VectorTimesMatrix:
    case MatrixTimesVector:
    case MatrixTimesMatrix:
    case GlslLength:
    case GlslDistance:
    case GlslNormalize:
    case GlslCross:
    case GlslFaceForward:
    case GlslReflect:
    case GlslRefract:
    case GlslDeterminant:
    case GlslMatrixInverse: return evaluate_linear(operation, index);
    default: break;
  }
  if (in[0].shape.scalar != Scalar::real && result.scalar != Scalar::real)
    return evaluate_integer(operation, index);
  return evaluate_real(operation, index);
}

}  // namespace

std::optional<Value> evaluate(const Operation& operation) {
  if (operation.mode.flushes_denormals && std::ranges::any_of(operation.operands, has_denormal))
    return std::nullopt;
  Value result{operation.result};
  for (uint32_t index = 0; index < operation.result.count(); ++index) {
    const Component bits = component(operation, index);
    if (!bits) return std::nullopt;
    result.components[index] = low_bits(*bits, operation.result.bits);
  }
  return result;
}

}  // namespace baker::ir
