// Every lowering but `int64` is a few rows of a table, each of which rewrites one statement.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "compiler/lower/value.hpp"

namespace baker::ir::lowering {

/// The statement that a rule is tried on. What the rule emits goes just before it.
struct Statement {
  Builder& builder;
  const Instruction& instruction;

  Module& module() const { return builder.module; }
  Id type() const { return instruction.type; }
  TypeFacts facts() const { return module().facts(type()); }
  Value operator[](size_t operand) const { return {&builder, instruction.operands[operand]}; }
};

/// Leaves out matrices, cooperative matrices and the float formats that have no arithmetic.
inline bool on_numbers(Statement statement) { return statement[0].lanes() != 0; }

struct Rule {
  std::string_view lowering;
  Op op;
  /// An integer result may have the wrong signedness.
  Value (*rewrite)(Statement);
  bool (*applies)(Statement) = on_numbers;
};

using Rules = std::span<const Rule>;

Rules float_rules();
Rules double_rules();
Rules exponent_rules();
Rules integer_rules();
Rules division_rules();
Rules matrix_rules();
Rules vector_rules();

/// The rows of all those tables.
const std::vector<Rule>& all_rules();

/// Applies the chosen rules, also to what they emit, until none is left to apply; so no rule may emit what
/// leads back to itself. `wanted` can spare statements. Returns whether anything changed.
bool apply_rules(Module& module, const std::function<bool(std::string_view lowering)>& chosen,
                 bool (*wanted)(Statement) = nullptr);

}  // namespace baker::ir::lowering
