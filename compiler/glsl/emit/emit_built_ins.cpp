// Calls of built-in functions, but for those on images and those that synchronize.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

Op ignoring_nan(Op op) {
  return op == Op::GlslFMin     ? Op::GlslNMin
         : op == Op::GlslFMax   ? Op::GlslNMax
         : op == Op::GlslFClamp ? Op::GlslNClamp
                                : op;
}

}  // namespace

Id Emitter::call_built_in(const Node& call) {
  const BuiltInFunction& function = *call.built_in;
  if (!ir::is_known(function.op)) decline(function.name);
  if (function.capability != no_capability && function.form != Form::barrier)
    builder_.add_capability(function.capability);
  switch (function.form) {
    case Form::plain:
    case Form::componentwise: return call_plain(call);
    case Form::two_results: return call_with_two_results(call);
    case Form::ray: return call_ray_function(call);
    case Form::image_filter: return filter_image(call);
    case Form::interpolate: return interpolate(call);
    case Form::integer_dot: return integer_dot(call);
    case Form::group:
    case Form::group_with: return group_operation(call);
    case Form::ballot: return ballot(call);
    case Form::clock: return builder_.emit(function.op, type_of(call.type), {uint_constant(function.detail)});
    case Form::cooperative: return cooperative_operation(call);
    case Form::sample: return sample(call);
    case Form::query: return query_image(call);
    case Form::image_access: return access_image(call);
    case Form::image_atomic: return image_atomic(call);
    case Form::atomic: {
      Place target = place_of(call[0]);
      const Id pointer = pointer_to(target);
      return atomic(call, pointer, target.memory, values_of(call.operands.subspan(1)));
    }
    case Form::barrier: barrier(call); break;

    case Form::print: print(call); break;
    case Form::mesh_tasks: {
      std::vector<Id> operands = values_of(call.operands);
      if (task_payload_ != Id::none) operands.push_back(task_payload_);
      builder_.end_block(function.op, operands);
      break;
    }
    case Form::unsupported: decline(function.name);
  }
  return Id::none;
}

std::vector<Id> Emitter::values_of(std::span<Node* const> arguments) {
  std::vector<Id> values;
  values.reserve(arguments.size());
  for (const Node* argument : arguments) values.push_back(value_of(*argument));
  return values;
}

Id Emitter::call_plain(const Node& call) {
  const Flags flags = flags_of(call);
  std::vector<Id> operands = values_of(call.operands);
  Op op = operands.empty() ? call.built_in->op : opcode_for(call.built_in->op, call[0].type->basic);
  if (context_.options.front.nan_clamp) op = ignoring_nan(op);
  if (op == Op::Dot && call[0].type->is_scalar()) op = Op::FMul;
  if (op == Op::Select) std::swap(operands.front(), operands.back());
  if (op == Op::IsHelperInvocationEXT) builder_.add_extension("SPV_EXT_demote_to_helper_invocation");
  if (call.type->basic == Basic::void_) return builder_.emit(op, Id::none, operands);
  if (call.built_in->form == Form::componentwise) {
    if (call.type->is_matrix())
      return componentwise(op, {operands[0], call.type}, {operands[1], call.type}, *call.type, flags);
    for (size_t at = 0; at < operands.size(); ++at) {
      if (call[at].type->is_scalar()) operands[at] = splat(operands[at], call.type->rows, flags);
    }
  }
  return builder_.emit(op, type_of(call.type), operands, {}, flags);
}

Id Emitter::call_with_two_results(const Node& call) {
  const Op op = call.built_in->op;
  const size_t inputs = ir::is_glsl(op) ? 1 : 2;
  const std::vector<Id> operands = values_of(call.operands.first(inputs));
  Place second = place_of(call[inputs]);
  const Type& type = *call[inputs].type;
  const bool is_product = call.type->basic == Basic::void_;
  Place first = is_product ? place_of(call[inputs + 1]) : Place{};
  const Id pair = builder_.emit(op, pair_type(type_of(call[0].type), type_of(&type)), operands);
  if (is_product) store(first, type, extract(pair, 0));
  store(second, type, extract(pair, 1));
  return is_product ? Id::none : extract(pair, 0, flags_of(call));
}

/// The whole vector is interpolated, and then swizzled.
Id Emitter::interpolate(const Node& call) {
  Place input = place_of(call[0]);
  std::vector<Id> operands{pointer_to(input)};
  if (call.operands.size() > 1) operands.push_back(value_of(call[1]));
  const Id value = builder_.emit(call.built_in->op, input.type, operands, {}, flags_of(call));
  return input.swizzle_size == 0
             ? value
             : shuffle(value, std::span(input.swizzle).first(input.swizzle_size), flags_of(call));
}

Id Emitter::integer_dot(const Node& call) {
  std::vector<Id> operands = values_of(call.operands);
  const Type &left = *call[0].type, &right = *call[1].type;
  builder_.add_capability(left.is_scalar() ? Capability::DotProductInput4x8BitPacked
                          : left.rows == 4 && bits_of(left.basic) == 8 ? Capability::DotProductInput4x8Bit
                                                                       : Capability::DotProductInputAll);
  // The unsigned and the mixed instruction follow the signed one, and the mixed one has its signed operand
  // first.
  const int variant = left.basic != right.basic ? 2 : is_signed(left.basic) ? 0 : 1;
  if (variant == 2 && is_signed(right.basic)) std::swap(operands[0], operands[1]);
  const uint32_t packed_4x8 = 0;
  return builder_.emit(static_cast<Op>(static_cast<int>(call.built_in->op) + variant), type_of(call.type),
                       operands, Literals(&packed_4x8, left.is_scalar()));
}

Id Emitter::group_operation(const Node& call) {
  const BuiltInFunction& function = *call.built_in;
  if (function.op != Op::GroupNonUniformRotateKHR &&
      function.capability != Capability::GroupNonUniformPartitionedNV)
    builder_.add_capability(Capability::GroupNonUniform);
  const std::vector<Id> arguments = values_of(call.operands);
  if (function.capability == recent::quad_control) {
    builder_.add_capability(Capability::GroupNonUniformVote);
    return builder_.emit(function.op, type_of(call.type), arguments);
  }
  if (function.op == Op::GroupNonUniformPartitionNV)
    return builder_.emit(function.op, type_of(call.type), arguments);
  MixedOperands operands{scope_constant(MemoryScope::subgroup)};
  if (function.form == Form::group && function.detail != 0) operands.add_literal(function.detail - 1);
  for (Id argument : arguments) operands.add(argument);
  if (function.form == Form::group_with) operands.add(uint_constant(function.detail));
  return builder_.emit_mixed(opcode_for(function.op, call.type->basic), type_of(call.type), operands);
}

Id Emitter::ballot(const Node& call) {
  const Op op = call.built_in->op;
  std::vector<Id> operands = values_of(call.operands);
  if (op == Op::SubgroupBallotKHR)
    return low_half_of_mask(builder_.emit(op, numeric_type(Basic::uint32, 4), operands));
  if (call.type->is_scalar()) return builder_.emit(op, type_of(call.type), operands);
  const Id vector = operands[0];
  std::vector<Id> components;
  for (uint32_t component = 0; component < call.type->rows; ++component) {
    operands[0] = extract(vector, component);
    components.push_back(builder_.emit(op, numeric_type(call.type->basic), operands));
  }
  return builder_.emit(Op::CompositeConstruct, type_of(call.type), components);
}

Id Emitter::low_half_of_mask(Id mask) {
  const Id low = builder_.emit(Op::CompositeConstruct, numeric_type(Basic::uint32, 2),
                               {extract(mask, 0), extract(mask, 1)});
  return builder_.emit(Op::Bitcast, numeric_type(Basic::uint64), {low});
}

void Emitter::print(const Node& call) {
  constexpr uint32_t debug_printf = 1;
  builder_.add_extension("SPV_KHR_non_semantic_info");
  MixedOperands operands = extended_instruction("NonSemantic.DebugPrintf", debug_printf);
  require(call[0].text->size() < 0xffff, "a string that is too long for one instruction");
  operands.add(module_.intern(Op::String, Id::none, {}, ir::pack_string(*call[0].text)));
  for (Id value : values_of(call.operands.subspan(1))) operands.add(value);
  builder_.emit_mixed(Op::ExtInst, type_of(&void_type), operands);
}

}  // namespace baker::glsl
