#pragma once

#include "compiler/ir/containers.hpp"
#include "compiler/spirv/enums.hpp"

namespace baker::ir {

/// The decorations that passes ask about all the time.
struct Flags {
  bool relaxed : 1 = false;      ///< RelaxedPrecision
  bool precise : 1 = false;      ///< NoContraction
  bool non_uniform : 1 = false;  ///< NonUniform
  bool invariant : 1 = false;    ///< An Invariant output depends on it. This one is never written.

  bool operator==(const Flags&) const = default;
};

/// A type, constant, variable, function, block label or instruction.
///
/// Ids and literal words are kept apart, each in SPIR-V's order, so a pass can rewrite every id without
/// knowing the opcode. GLSL.std.450 functions have opcodes of their own, such as `Op::GlslSqrt`.
struct Instruction {
  Op op = Op::Nop;
  Flags flags;
  Id type = Id::none;
  /// The label of the block that holds it, which for a label is itself. None for globals, parameters and
  /// variables.
  Id block = Id::none;
  /// A block is a ring through its label: the label's `next` is the first instruction, its `previous` the
  /// terminator.
  Id previous = Id::none;
  Id next = Id::none;
  uint32_t decorations = 0;  ///< The other decorations, as a position in the module's lists; 0 for none.
  [[no_unique_address]] Slice<Id> operands;
  /// Bit N is set when word N is a literal that comes before the last id. With no bit set, ids come first.
  uint32_t early_literals = 0;
  [[no_unique_address]] Slice<uint32_t> literals;
  uint32_t location = 0;  ///< A position in `Module::locations`; 0 for none.
  mutable uint32_t position =
      0;  ///< A label's place in its function's latest `Cfg`; otherwise a pass's scratch.

  /// Literal N as an enumeration, such as `as<StorageClass>(0)`.
  template <class Enum>
  Enum as(size_t literal) const {
    return static_cast<Enum>(literals[literal]);
  }
};

/// One decoration of an id, or of a member when the id is a struct.
struct AppliedDecoration {
  static constexpr uint32_t whole = ~0u;

  uint32_t member = whole;
  Decoration kind{};
  Op op = Op::Decorate;  ///< The instruction that spells it.
  std::vector<uint32_t> literals;
  std::vector<Id> operands;

  auto operator<=>(const AppliedDecoration&) const = default;
};

struct DebugName {
  uint32_t member = AppliedDecoration::whole;
  std::string text;
};

struct SourceLocation {
  Id file = Id::none;  ///< An OpString.
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const SourceLocation&) const = default;
};

/// SPIR-V's packing of text: UTF-8, four bytes a word, ending in a zero byte.
std::string unpack_string(Literals words);
std::vector<uint32_t> pack_string(std::string_view text);

}  // namespace baker::ir
