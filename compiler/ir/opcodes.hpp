// What each opcode may do, and so how freely it may be moved, merged and dropped.
#pragma once

#include <array>
#include <optional>

#include "compiler/spirv/enums.hpp"

namespace baker::ir {

enum class OpClass : uint8_t {
  opaque,       ///< Anything may happen. It stays in place, and no memory access or convergent op passes it.
  pure,         ///< A function of its operands that is safe to run for any of them.
  guarded,      ///< The same, but it may not run where the program did not run it.
  block_local,  ///< Guarded, and its result may be used only in its own block.
  convergent,   ///< Its result depends on which invocations run it together, so it never leaves its block.
  reads,
  writes,
  control,  ///< Phis, merge instructions and branches.
};

/// Whether such an instruction gives the same value wherever its operands are available.
constexpr bool is_movable(OpClass kind) {
  return kind == OpClass::pure || kind == OpClass::guarded || kind == OpClass::block_local;
}

/// Whether it may matter which other invocations run such an instruction at the same time.
constexpr bool may_be_convergent(OpClass kind) {
  return kind == OpClass::convergent || kind == OpClass::opaque;
}

extern const std::array<OpClass, opcode_limit> opcode_classes;

/// `analysis/effects.hpp` refines this with what the operands tell.
inline OpClass class_of(Op op) { return opcode_classes[static_cast<uint16_t>(op)]; }

extern const std::array<Op, opcode_limit> opcode_mirrors;  ///< Nop where there is none.

/// The opcode that gives the same result with two operands swapped: itself when commutative, > for <.
inline std::optional<Op> mirrored(Op op) {
  const Op mirror = opcode_mirrors[static_cast<uint16_t>(op)];
  return mirror != Op::Nop ? std::optional(mirror) : std::nullopt;
}

/// Whether each component of the result depends only on the same component of the vector operands.
constexpr bool is_componentwise(Op op) {
  using enum Op;
  const auto between = [op](Op first, Op last) { return first <= op && op <= last; };
  return between(ConvertFToU, QuantizeToF16) || between(SNegate, VectorTimesScalar) ||
         between(IsNan, FUnordGreaterThanEqual) || between(ShiftRightLogical, FwidthCoarse) ||
         between(GlslRound, GlslInverseSqrt) || between(GlslFMin, GlslFma) || between(GlslNMin, GlslNClamp) ||
         op == Phi;
}

/// Whether it only names or regroups what exists already, and so costs a GPU nothing.
constexpr bool is_free(Op op) {
  return (op >= Op::VectorShuffle && op <= Op::CopyObject) || op == Op::Bitcast;
}

constexpr bool is_access_chain(Op op) { return op == Op::AccessChain || op == Op::InBoundsAccessChain; }

constexpr bool is_return(Op op) { return op == Op::Return || op == Op::ReturnValue; }

}  // namespace baker::ir
