// Finds the rows that could fit an instruction without looking at the others. An index, made while compiling,
// lists the rows of each opcode, each with a word of the features that its operands must show. Most
// instructions lack one, and so cost a few comparisons.
#include "compiler/optimize/fold_rules.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/optimize/evaluate_float.hpp"
#include "compiler/optimize/fold_constants.hpp"
#include "compiler/optimize/fold_table_float.hpp"
#include "compiler/optimize/fold_table_integer.hpp"

namespace baker::ir {
namespace {

using Kind = Term::Kind;

constexpr size_t integer_rule_count = std::size(patterns::integer_rules);
constexpr size_t rule_count = integer_rule_count + std::size(patterns::float_rules);

constexpr const FoldRule& rule_at(size_t number) {
  return number < integer_rule_count ? patterns::integer_rules[number]
                                     : patterns::float_rules[number - integer_rule_count];
}

/// Several opcodes share each bit. A collision only costs a full match.
using Features = uint64_t;
constexpr Features has_constant = 1;
constexpr Features has_vector_of_parts = 2;
constexpr Features has_equal_operands = 4;
constexpr Features has_fast_math = 8;
constexpr Features feature_of(Op op) { return Features{16} << static_cast<uint16_t>(op) % 59; }

constexpr Features features_wanted(const FoldRule& rule) {
  Features wanted = includes(rule.needs, Fp::fast_math) ? has_fast_math : 0;
  uint32_t names = 0;
  for (uint32_t at = 1; at < rule.match.size(); at = rule.match.after(at)) {
    const Term& operand = rule.match.terms[at];
    switch (operand.kind) {
      case Kind::operation: wanted |= feature_of(operand.op); break;
      case Kind::splat: wanted |= has_vector_of_parts; break;
      case Kind::name:
        if ((names >> operand.payload & 1) != 0) wanted |= has_equal_operands;
        names |= 1u << operand.payload;
        break;
      default: wanted |= has_constant;
    }
  }
  return wanted;
}

Features features_shown(const Module& module, const FloatRules& rules, const Instruction& instruction) {
  Features shown = rules.fast_math() ? has_fast_math : 0;
  for (const Id& operand : instruction.operands) {
    const Op op = module[operand].op;
    shown |= is_constant(op) ? has_constant : feature_of(op);
    if (op == Op::CompositeConstruct || op == Op::ConstantComposite) shown |= has_vector_of_parts;
    if (std::find(&operand + 1, Ids(instruction.operands).end(), operand) != instruction.operands.end())
      shown |= has_equal_operands;
  }
  return shown;
}

struct RuleIndex {
  struct IndexedRule {
    Features wanted;
    uint32_t rule;
  };

  /// The entries of an opcode run from its start to that of the next.
  std::array<uint16_t, opcode_limit + 1> starts{};
  std::array<IndexedRule, rule_count> entries{};
};

constexpr RuleIndex index_rules() {
  RuleIndex index;
  const auto opcode_of = [](size_t number) { return static_cast<uint16_t>(rule_at(number).match.root().op); };
  for (size_t number = 0; number < rule_count; ++number) ++index.starts[opcode_of(number)];
  for (size_t opcode = 1; opcode < index.starts.size(); ++opcode)
    index.starts[opcode] += index.starts[opcode - 1];
  for (uint32_t number = rule_count; number-- > 0;) {
    index.entries[--index.starts[opcode_of(number)]] = {features_wanted(rule_at(number)), number};
  }
  return index;
}

constexpr RuleIndex rule_index = index_rules();

#ifndef __SANITIZE_ADDRESS__  // Under its sanitizers, GCC cannot compare a function with null at compile
                              // time.
constexpr bool uses_only_matched_names(const FoldRule& rule) {
  return rule.when != nullptr || (rule.result.names() & ~rule.match.names()) == 0;
}
static_assert(std::ranges::all_of(patterns::integer_rules, uses_only_matched_names));
static_assert(std::ranges::all_of(patterns::float_rules, uses_only_matched_names));
#endif

/// Whether an operand is a constant infinity or NaN, or a divisor is a constant zero. Such code, as in `0.0 /
/// 0.0`, is meant to produce that value, so it is left alone.
bool is_plainly_not_finite(const Module& module, const Instruction& instruction) {
  for (uint32_t at = 0; at < instruction.operands.size(); ++at) {
    const std::optional<ConstantValue> value =
        constant_value(module, module.resolve(instruction.operands[at]));
    if (!value || value->shape.scalar != Scalar::real) continue;
    const bool is_divisor = instruction.op == Op::FDiv && at == 1;
    for (uint32_t index = 0; index < value->shape.count(); ++index) {
      const double real = float_value((*value)[index], value->shape.bits);
      if (!std::isfinite(real) || (is_divisor && real == 0)) return true;
    }
  }
  return false;
}

/// The flags for the rule's new instructions, or nothing if a matched instruction forbids the rewrite.
/// NoSignedWrap and NoUnsignedWrap are dropped, since they need not hold for the regrouped operands.
std::optional<Flags> flags_if_allowed(const FloatRules& rules, const FoldRule& rule, const Match& match) {
  const bool makes_instructions = rule.result.root().kind == Kind::operation;
  Flags flags{.relaxed = true};
  for (uint32_t at = 0; at < rule.match.size(); ++at) {
    if (rule.match.terms[at].kind != Kind::operation) continue;
    const Instruction& matched = match.module[match.found[at]];
    if (matched.flags.precise || matched.flags.invariant || matched.flags.non_uniform) return std::nullopt;
    if (rule.needs != Fp::none && !includes(rules.liberties(matched), rule.needs)) return std::nullopt;
    if (includes(rule.needs, Fp::assume_finite) && is_plainly_not_finite(match.module, matched))
      return std::nullopt;
    if (makes_instructions && rules.has_own_controls(matched)) return std::nullopt;
    flags.relaxed = flags.relaxed && matched.flags.relaxed;
  }
  return flags;
}

/// Opcodes that give the same bits whether their integer operands are signed or not, and accept either.
constexpr bool ignores_signedness(Op op) {
  using enum Op;
  return op == IAdd || op == ISub || op == IMul || op == BitwiseAnd || op == BitwiseOr || op == BitwiseXor ||
         op == ShiftLeftLogical || op == IEqual || op == INotEqual || op == AccessChain;
}

/// What a cast between int and uint was made from. Any other value stays as it is.
Id without_sign_cast(const Module& module, Id value) {
  const Instruction& cast = module[value];
  if (cast.op != Op::Bitcast || cast.flags != Flags{}) return value;
  const Id source = module.resolve(cast.operands[0]);
  const TypeFacts from = module.facts_of_value(source);
  const TypeFacts to = module.facts(cast.type);
  const bool only_sign_differs = from.is_integer() && to.is_integer() && from.bits == to.bits;
  return only_sign_differs && !module[source].flags.relaxed ? source : value;
}

/// One rule for any operand of many opcodes, which would take dozens of rows.
Id drop_sign_casts(Module& module, Id instruction) {
  const Instruction& original = module[instruction];
  const auto is_cast = [&](Id operand) { return without_sign_cast(module, operand) != operand; };
  if (original.flags.relaxed || std::ranges::none_of(original.operands, is_cast)) return Id::none;
  const Id copy = module.add(original);
  for (Id& operand : module[copy].operands) operand = without_sign_cast(module, operand);
  module.insert(copy, instruction);
  return copy;
}

}  // namespace

Id apply_rule(Module& module, const FloatRules& rules, Id instruction, const FoldRule& rule) {
  Match match{module, instruction};
  if (!matches(rule.match, match, rule.when)) return Id::none;
  const std::optional<Flags> flags = flags_if_allowed(rules, rule, match);
  if (!flags) return Id::none;
  Builder builder(module, instruction);
  builder.flags = *flags;
  return build(rule.result, match, rules, builder);
}

Id apply_rules(Module& module, const FloatRules& rules, Id id) {
  const Instruction& instruction = module[id];
  const auto opcode = static_cast<uint16_t>(instruction.op);
  const uint32_t first = rule_index.starts[opcode];
  const uint32_t end = rule_index.starts[opcode + 1];
  if (first != end && !module.facts(instruction.type).holds_foreign) {
    const Features shown = features_shown(module, rules, instruction);
    for (uint32_t at = first; at < end; ++at) {
      const RuleIndex::IndexedRule& entry = rule_index.entries[at];
      if ((entry.wanted & ~shown) != 0) continue;
      if (const Id result = apply_rule(module, rules, id, rule_at(entry.rule)); result != Id::none)
        return result;
    }
  }
  return ignores_signedness(instruction.op) ? drop_sign_casts(module, id) : Id::none;
}

}  // namespace baker::ir
