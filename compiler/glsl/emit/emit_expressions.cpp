// The order of evaluation: assignments, conditions, and which rule each kind of node goes to.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

bool is_cheap_leaf(const Node& node) {
  const Storage storage = node.traits.storage;
  return node.is_folded() ||
         (node.kind == NodeKind::variable &&
          ((storage <= Storage::inout && storage != Storage::out) || storage == Storage::uniform));
}

/// Whether the right side of `&&` or `||` is so cheap and harmless that it needs no branch.
bool is_cheap(const Node& node) {
  if (is_cheap_leaf(node)) return true;
  if (!std::ranges::all_of(node.operands, [](const Node* each) { return is_cheap_leaf(*each); }))
    return false;
  switch (node.kind) {
    case NodeKind::member:
    case NodeKind::convert:
    case NodeKind::unary: return true;
    case NodeKind::index: return node[1].is_folded();
    case NodeKind::binary: return is_comparison(node.op) || node.op == Operator::logical_xor;
    case NodeKind::built_in: return node.built_in->op == Op::Any || node.built_in->op == Op::All;
    default: return false;
  }
}

bool is_helper_invocation(const Variable& variable) {
  return variable.qualifiers.built_in &&
         variable.qualifiers.built_in->built_in == ir::BuiltIn::HelperInvocation;
}

}  // namespace

Flags Emitter::flags_of(const Node& node) {
  const Precision precision =
      node.operation_precision != Precision::none ? node.operation_precision : node.traits.precision;
  return {.relaxed = is_relaxed(precision),
          .precise = node.traits.is_precise,
          .non_uniform = node.traits.is_non_uniform};
}

Place Emitter::place_of(const Node& node) {
  Place place;
  switch (node.kind) {
    case NodeKind::variable:
      place = variable_place(*node.variable, &node);
      if (node.traits.storage == Storage::shared) place.memory = memory::workgroup_coherent;
      if (builder_.spirv_minor >= 6 && is_helper_invocation(*node.variable)) place.memory = memory::volatile_;
      break;
    case NodeKind::index: place = index_place(node); break;
    case NodeKind::member: place = member_place(node); break;
    case NodeKind::swizzle:
      place = place_of(node[0]);
      add_swizzle(place, std::span(node.components).first(node.type->rows), node[0]);
      place.is_non_uniform |= node[0].traits.is_non_uniform;
      break;
    case NodeKind::comma: place_of(node[0]); return place_of(node[1]);
    case NodeKind::select: return select(node);
    default: return value_place(compute(node));
  }
  place.memory |= node.traits.memory;
  return place;
}

Id Emitter::value_of(const Node& node) {
  if (node.is_folded()) return constant_of(node);
  if (node.kind == NodeKind::function) return compute(node);
  Place place = place_of(node);
  return load(place, node);
}

Id Emitter::compute(const Node& node) {
  const bool is_inside_constant = builder_.is_specializing;
  const Specializing specializing(builder_, node.traits.is_specialization);
  switch (node.kind) {
    case NodeKind::constant: return constant_of(node);
    case NodeKind::unary: {
      const Op op = node.op == Operator::negate    ? opcode_for(Op::FNegate, node.type->basic)
                    : node.op == Operator::bit_not ? Op::Not
                                                   : Op::LogicalNot;
      return unary(op, value_of(node[0]), *node.type, flags_of(node));
    }
    case NodeKind::binary: {
      if (node.op == Operator::logical_and || node.op == Operator::logical_or)
        return logical(node, is_inside_constant);
      const Id left = value_of(node[0]), right = value_of(node[1]);
      return binary(node.op, {left, node[0].type}, {right, node[1].type}, *node.type, flags_of(node));
    }
    case NodeKind::assign: return assign(node);
    case NodeKind::pre_increment:
    case NodeKind::post_increment: return increment(node);
    case NodeKind::convert: return convert(node);
    case NodeKind::copy: {
      const Id value = value_of(node[0]);
      return builder_.emit(Op::CopyObject, module_[value].type, {value}, {}, flags_of(node));
    }
    case NodeKind::construct: return construct(node);
    case NodeKind::call: return node.function->intrinsic ? call_intrinsic(node) : call(node);
    case NodeKind::function: return module_.functions[function_positions_[node.function->number]].id;
    case NodeKind::built_in: return call_built_in(node);
    case NodeKind::length: return array_length(node);
    default: decline("a string outside debugPrintfEXT");
  }
}

Id Emitter::assign(const Node& node) {
  const Node &target = node[0], &source = node[1];
  Place place = place_of(target);
  Id value = value_of(source);
  if (node.op != Operator::none) {
    Flags flags = flags_of(node);
    flags.non_uniform = target.traits.is_non_uniform || source.traits.is_non_uniform;
    value = binary(node.op, {load(place, target), target.type}, {value, source.type}, *node.type, flags);
  }
  store(place, *target.type, value);
  return value;
}

Id Emitter::increment(const Node& node) {
  Place place = place_of(node[0]);
  const Id before = load(place, node[0]);
  const Basic basic =
      is_float(node.type->basic) ? node.type->basic : integer_of(bits_of(node.type->basic), true);
  const Id after = binary(node.op, {before, node.type}, {small_constant(basic, 1), numeric(basic)},
                          *node.type, flags_of(node));
  store(place, *node.type, after);
  return node.kind == NodeKind::pre_increment ? after : before;
}

Id Emitter::logical(const Node& node, bool is_inside_constant) {
  const Id type = numeric_type(Basic::boolean), left = value_of(node[0]);
  const bool is_and = node.op == Operator::logical_and;
  if (is_inside_constant || is_cheap(node[1]))
    return builder_.emit(is_and ? Op::LogicalAnd : Op::LogicalOr, type, {left, value_of(node[1])}, {},
                         flags_of(node));

  const Id left_block = builder_.current_block();
  Id right = Id::none, right_block = Id::none;
  const auto evaluate_right = [&] {
    right = value_of(node[1]);
    right_block = builder_.current_block();
  };
  emit_if(is_and ? left : builder_.emit(Op::LogicalNot, type, {left}), 0, false, evaluate_right, [] {});
  const Id phi = module_.add(Op::Phi, type, {left, left_block, right, right_block});
  module_.insert(phi, builder_.current_block());
  return phi;
}

Place Emitter::select(const Node& node) {
  const Type& type = *node.type;
  Id condition = value_of(node[0]);
  const auto is_at_hand = [](const Node& side) {
    return side.kind == NodeKind::variable || side.traits.is_constant();
  };
  const bool is_selectable = type.basic != Basic::void_ && (builder_.spirv_minor >= 4 || type.is_scalar() ||
                                                            type.is_vector() || type.is_reference());
  if (is_selectable && is_at_hand(node[1]) && is_at_hand(node[2])) {
    const Specializing specializing(builder_, node.traits.is_specialization);
    const Id result = type_of(&type), yes = value_of(node[1]), no = value_of(node[2]);
    if (builder_.spirv_minor < 4) condition = splat(condition, type.rows, {});
    return value_place(
        builder_.emit(Op::Select, result, {condition, with_type(yes, result), with_type(no, result)}));
  }

  require(!builder_.is_specializing, "this operation on specialization constants");
  if (type.basic == Basic::void_) {
    emit_if(condition, 0, true, [&] { place_of(node[1]); }, [&] { place_of(node[2]); });
    return value_place(Id::none);
  }
  Place result =
      pointer_place(builder_.add_local(type_of(&type), {.relaxed = is_relaxed(node.traits.precision)}));
  emit_if(
      condition, 0, true, [&] { store(result, type, value_of(node[1])); },
      [&] { store(result, type, value_of(node[2])); });
  return result;
}

Id Emitter::array_length(const Node& node) {
  const Node& array = node[0];
  Id length = Id::none;
  if (array.type->is_cooperative()) {
    const Id type = type_of(array.type);
    length = builder_.emit(recent::cooperative_matrix_length, numeric_type(Basic::uint32), {type});
  } else {
    Place block = place_of(array[0]);
    const Id pointer = pointer_to(block);
    length = builder_.emit(Op::ArrayLength, numeric_type(Basic::uint32), {pointer}, {array.member});
  }
  return builder_.emit(Op::Bitcast, numeric_type(Basic::int32), {length});
}

}  // namespace baker::glsl
