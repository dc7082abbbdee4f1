#pragma once

#include "compiler/lower/int64_types.hpp"

namespace baker::ir::lowering {

/// What the rewriting of earlier statements leaves for later ones, by the original ids.
struct WideValues {
  struct Words {
    Id low;
    Id high;
  };
  IdMap<Words> words;  ///< Of computed values, so that a chain of arithmetic packs nothing in between.
  /// A pointer to a lane has become one to the whole vector. This is its index, as a word.
  IdMap<Id> lane_of_pointer;
};

/// A statement that is being rewritten. `old` and `original` tell what was wide; `module` has the new types.
struct WideStatement {
  Module& module;
  const Module& original;
  WideValues& values;
  Builder& builder;
  Id id;
  const Instruction& old;

  Id type() const { return module[id].type; }
  /// Zero unless the result is wide.
  uint32_t lanes() const { return wide_lanes(original, old.type); }
  uint32_t lanes(size_t operand) const { return wide_lanes(original, original[old.operands[operand]].type); }

  Value operator[](size_t operand) const { return {&builder, module.resolve(old.operands[operand])}; }
  Value result() const { return {&builder, id}; }
  Pair pair(size_t operand) const;
  /// An integer operand of any width as a word, for a count or an index.
  Value word(size_t operand) const;

  /// A copy of the statement with another type and one other operand.
  Value repeat(Id new_type, size_t operand, Value value) const;
  void replace(Value value) const { module.replace(id, value.id); }
  void replace(Pair pair) const;
  [[noreturn]] void refuse() const;
};

/// A bitcast that may also be between a buffer reference and a uvec2.
Value cast_bits(Value value, Id type);

/// Each returns whether the opcode is one of its own.
bool rewrite_arithmetic(const WideStatement& statement);
bool rewrite_data_movement(const WideStatement& statement);

}  // namespace baker::ir::lowering
