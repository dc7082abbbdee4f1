// Between the module's constants and `evaluate`'s plain values. Composites are taken apart and put together
// here.
#include "compiler/optimize/fold_constants.hpp"

#include <algorithm>

#include "compiler/ir/opcodes.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t most_operands = 4;
/// Each insertion makes a whole new constant, so a run of them into a long array would take quadratic space.
constexpr uint32_t most_elements_to_copy = 64;

Id extract(Module& module, Id composite, Literals path) {
  for (uint32_t index : path) composite = constant_element(module, composite, index);
  return is_constant(module, composite) ? composite : Id::none;
}

Id with_element(Module& module, Id composite, uint32_t index, Id element) {
  const Id type = module[composite].type;
  const uint32_t count = element_count(module, type);
  if (index >= count || count > most_elements_to_copy) return Id::none;
  std::array<Id, most_elements_to_copy> parts{};
  for (uint32_t each = 0; each < count; ++each) {
    parts[each] = each == index ? element : constant_element(module, composite, each);
    if (parts[each] == Id::none) return Id::none;
  }
  return module.intern(Op::ConstantComposite, type, Ids(parts).first(count));
}

Id insert(Module& module, Id element, Id composite, Literals path) {
  for (uint32_t depth = path.size(); depth-- > 0;) {
    element = with_element(module, extract(module, composite, path.first(depth)), path[depth], element);
  }
  return element;
}

/// The lanes of several scalars and vectors, one after the other.
std::optional<Value> join_lanes(const Module& module, Ids parts) {
  Value joined{{.lanes = 0}};
  if (parts.size() > max_lanes) return std::nullopt;
  for (Id part : parts) {
    const std::optional<Lanes> lanes = constant_lanes(module, part);
    if (!lanes) return std::nullopt;
    std::ranges::copy(*lanes, joined.components.begin() + joined.shape.lanes);
    joined.shape.lanes += module.facts_of_value(part).lanes;
  }
  return joined;
}

Id construct(Module& module, Id type, Ids parts) {
  if (module[type].op != Op::TypeVector) {
    return parts.size() == element_count(module, type) ? module.intern(Op::ConstantComposite, type, parts)
                                                       : Id::none;
  }
  const std::optional<Value> joined = join_lanes(module, parts);
  return joined ? make_value(module, type, *joined) : Id::none;
}

Id shuffle(Module& module, Id type, Ids sources, Literals picks) {
  const std::optional<Value> joined = join_lanes(module, sources);
  if (!joined) return Id::none;
  Lanes lanes{};  // An undefined lane may be anything.
  for (uint32_t lane = 0; lane < module.facts(type).lanes; ++lane) {
    if (picks[lane] < joined->shape.lanes) lanes[lane] = joined->components[picks[lane]];
  }
  return make_constant(module, type, lanes);
}

Id compute(Module& module, Operation operation, Id type) {
  const std::optional<Shape> shape = shape_of(module, type);
  if (!shape) return Id::none;
  operation.result = *shape;
  const std::optional<Value> result = evaluate(operation);
  return result ? make_value(module, type, *result) : Id::none;
}

Id fold_arithmetic(Module& module, const FloatRules& rules, const Instruction& statement, Ids operands) {
  if (operands.size() > most_operands) return Id::none;
  std::array<Value, most_operands> values;
  for (uint32_t index = 0; index < operands.size(); ++index) {
    const std::optional<Value> value = constant_value(module, operands[index]);
    if (!value) return Id::none;
    values[index] = *value;
  }
  Operation operation{.op = statement.op,
                      .operands = Values(values).first(operands.size()),
                      .mode = rules.mode(statement, operands)};
  const Instruction& type = module[statement.type];
  if (type.op != Op::TypeStruct) return compute(module, operation, statement.type);
  const Id first = compute(module, operation, type.operands[0]);
  operation.member = 1;
  const Id second = compute(module, operation, type.operands[1]);
  if (first == Id::none || second == Id::none) return Id::none;
  return module.intern(Op::ConstantComposite, statement.type, {first, second});
}

}  // namespace

Id fold_constant(Module& module, const FloatRules& rules, const Instruction& statement, Ids operands) {
  for (Id operand : operands) {
    if (!is_constant(module, operand)) return Id::none;
  }
  const OpClass kind = class_of(statement.op);
  if (operands.empty() || (kind != OpClass::pure && kind != OpClass::guarded)) return Id::none;
  if (!module.facts(statement.type).is_plain()) return Id::none;
  switch (statement.op) {
    case Op::CopyObject: return operands[0];
    case Op::CopyLogical: return Id::none;
    case Op::CompositeExtract: return extract(module, operands[0], statement.literals);
    case Op::CompositeInsert: return insert(module, operands[0], operands[1], statement.literals);
    case Op::CompositeConstruct: return construct(module, statement.type, operands);
    case Op::VectorShuffle: return shuffle(module, statement.type, operands, statement.literals);
    case Op::Select:
      if (module.facts_of_value(operands[0]).lanes != 1) break;
      return operands[module[operands[0]].op == Op::ConstantTrue ? 1 : 2];
    default: break;
  }
  return fold_arithmetic(module, rules, statement, operands);
}

std::optional<Shape> shape_of(const Module& module, Id type) {
  const bool is_matrix = module[type].op == Op::TypeMatrix;
  const TypeFacts facts = module.facts(is_matrix ? module[type].operands[0] : type);
  const uint32_t columns = is_matrix ? element_count(module, type) : 1;
  if (facts.scalar == Scalar::none || columns == 0 || columns > max_lanes) return std::nullopt;
  return Shape{facts.scalar, facts.bits, facts.lanes, static_cast<uint8_t>(columns)};
}

std::optional<Value> constant_value(const Module& module, Id id) {
  const Instruction& constant = module[id];
  const std::optional<Shape> shape = shape_of(module, constant.type);
  if (!shape) return std::nullopt;
  Value value{*shape};
  if (constant.op == Op::ConstantNull) return value;
  const bool has_columns = module[constant.type].op == Op::TypeMatrix && constant.op == Op::ConstantComposite;
  for (uint32_t column = 0; column < shape->columns; ++column) {
    const std::optional<Lanes> lanes = constant_lanes(module, has_columns ? constant.operands[column] : id);
    if (!lanes) return std::nullopt;
    std::copy_n(lanes->begin(), shape->lanes, &value.components[column * shape->lanes]);
  }
  return value;
}

Id make_value(Module& module, Id type, const Value& value) {
  const auto make_column = [&](Id column_type, uint32_t column) {
    Lanes lanes{};
    std::copy_n(&value.components[column * value.shape.lanes], max_lanes, lanes.begin());
    return make_constant(module, column_type, lanes);
  };
  if (module[type].op != Op::TypeMatrix) return make_column(type, 0);
  std::array<Id, max_lanes> columns{};
  for (uint32_t column = 0; column < value.shape.columns; ++column) {
    columns[column] = make_column(module[type].operands[0], column);
  }
  return module.intern(Op::ConstantComposite, type, Ids(columns).first(value.shape.columns));
}

}  // namespace baker::ir
