// What each arithmetic opcode computes, on plain values and with the same bits on every host.
#pragma once

#include <array>
#include <optional>

#include "compiler/ir/constants.hpp"

namespace baker::ir {

/// The type of a scalar, vector or matrix.
struct Shape {
  Scalar scalar = Scalar::none;
  uint8_t bits = 0;
  uint8_t lanes = 1;  ///< Of a matrix, its rows.
  uint8_t columns = 1;

  uint32_t count() const { return uint32_t{lanes} * columns; }
  bool operator==(const Shape&) const = default;
};

struct Value {
  Shape shape;
  /// Zero-extended, column after column. The unused ones are zero.
  std::array<uint64_t, size_t{max_lanes} * max_lanes> components{};

  /// A scalar stands for itself in every lane.
  uint64_t operator[](uint32_t index) const { return components[shape.count() == 1 ? 0 : index]; }
  bool operator==(const Value&) const = default;
};

using Values = Slice<const Value>;

struct FloatMode {
  bool flushes_denormals = false;  ///< Then whatever meets a denormal is left to the device.
  bool rounds_to_nearest = true;   ///< Otherwise whatever may need rounding is left to the device.
  bool may_approximate = true;     ///< Otherwise so is whatever Vulkan does not require correctly rounded.
};

struct Operation {
  Op op = Op::Nop;
  Shape result;
  Values operands;
  FloatMode mode;
  uint32_t member = 0;  ///< Which of its two results is wanted, for an opcode that returns a struct.
};

/// Empty when the opcode is not arithmetic, or when the result is undefined, a computed NaN, or the device's
/// to choose.
std::optional<Value> evaluate(const Operation& operation);

}  // namespace baker::ir
