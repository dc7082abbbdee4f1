// The parts of `evaluate`. Each answers with nothing for an opcode that is not its own.
#pragma once

#include "compiler/optimize/evaluate.hpp"

namespace baker::ir {

/// The bits of one component. Those beyond the result's width are ignored.
using Component = std::optional<uint64_t>;

/// Opcodes on integers and booleans whose lanes are independent.
Component evaluate_integer(const Operation& operation, uint32_t lane);
/// Opcodes from or to floats whose lanes are independent.
Component evaluate_real(const Operation& operation, uint32_t lane);
/// Float opcodes that mix lanes: products, geometry and matrices.
Component evaluate_linear(const Operation& operation, uint32_t index);

}  // namespace baker::ir
