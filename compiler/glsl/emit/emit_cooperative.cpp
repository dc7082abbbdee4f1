// Cooperative matrices, and the tensor layouts through which they are loaded and stored.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {

Id Emitter::cooperative_type(const Type& type) {
  require(ir::is_known(recent::type_cooperative_matrix), "GL_KHR_cooperative_matrix");
  builder_.add_capability(recent::cooperative_matrix);
  add_arithmetic_capabilities(type);
  const CooperativeShape& shape = *type.cooperative;
  return builder_.intern(recent::type_cooperative_matrix, Id::none,
                         {numeric_type(type.basic), extent_value(shape[0]), extent_value(shape[1]),
                          extent_value(shape[2]), extent_value(shape[3])});
}

Id Emitter::tensor_type(const Type& type) {
  require(ir::is_known(recent::type_tensor_layout), "GL_NV_cooperative_matrix2");
  builder_.add_capability(recent::tensor_addressing);
  const bool is_view = type.basic == Basic::tensor_view;
  std::vector<Id> operands;
  for (const Extent& parameter : type.parameters) {
    const bool is_flag = is_view && operands.size() == 1 && !parameter.node;
    operands.push_back(is_flag ? scalar_constant(Basic::boolean, {parameter.value})
                               : extent_value(parameter));
  }
  return builder_.intern(is_view ? recent::type_tensor_view : recent::type_tensor_layout, Id::none, operands);
}

Id Emitter::cooperative_operation(const Node& call) {
  const Op op = call.built_in->op;
  if (op == recent::create_tensor_layout || op == recent::create_tensor_view)
    return builder_.emit(op, type_of(call.type));
  if (call.type->is_tensor()) {
    const std::vector<Id> operands = values_of(call.operands);
    return builder_.emit(op, module_[operands[0]].type, operands);
  }
  if (op == recent::cooperative_matrix_multiply_add) {
    const std::vector<Id> matrices = values_of(call.operands.first(3));
    // The low four bits say which of A, B, C and the result are signed.
    uint32_t mask = call.operands.size() == 4 ? static_cast<uint32_t>(call[3].values[0].bits) : 0;
    for (size_t at = 0; at < 4; ++at)
      mask |= is_signed(call[std::min<size_t>(at, 2)].type->basic) ? 1 << at : 0;
    return builder_.emit(op, type_of(call.type), matrices, Literals(&mask, mask != 0));
  }

  // The first argument of the others is the matrix that they store, or that gets their result.
  const bool is_store = op == recent::cooperative_matrix_store || op == recent::matrix_store_tensor;
  Place matrix = place_of(call[0]);
  const Id stored = is_store ? load(matrix, call[0]) : Id::none;
  if (!is_store) pointer_to(matrix);
  const MixedOperands operands =
      call[1].type->element ? matrix_access_operands(call, matrix, stored) : transformation_operands(call);
  const Id result = builder_.emit_mixed(op, is_store ? Id::none : matrix.type, operands);
  if (!is_store) store(matrix, *call[0].type, result);
  return Id::none;
}

MixedOperands Emitter::matrix_access_operands(const Node& call, Place& matrix, Id stored) {
  constexpr uint32_t tensor_view = 0x1, decode_function = 0x2;
  Place first = place_of(call[1]);
  add_index(first, value_of(call[2]));
  MixedOperands operands{pointer_to(first)};
  const std::vector<Id> rest = values_of(call.operands.subspan(3));
  const bool is_tensor = call[3].type->is_tensor();
  if (stored != Id::none || is_tensor)
    operands.add(stored != Id::none ? stored : builder_.emit(Op::Load, matrix.type, {pointer_to(matrix)}));
  if (!is_tensor) operands.add(rest[1]);
  operands.add(rest[0]);
  add_memory_operands(operands, first.memory, stored != Id::none, first.alignment, true);
  if (!is_tensor) return operands;

  const bool decodes = call.operands.back()->kind == NodeKind::function;
  if (decodes) builder_.add_capability(recent::matrix_block_loads);
  operands.add_literal((rest.size() > 1 && call[4].type->is_tensor() ? tensor_view : 0) |
                       (decodes ? decode_function : 0));
  for (Id each : std::span(rest).subspan(1)) operands.add(each);
  return operands;
}

MixedOperands Emitter::transformation_operands(const Node& call) {
  MixedOperands operands{value_of(call[1])};
  for (size_t at = 2; at < call.operands.size(); ++at) {
    const bool is_mask = call.built_in->op == recent::matrix_reduce && at == 2;
    is_mask ? operands.add_literal(static_cast<uint32_t>(call[at].values[0].bits))
            : operands.add(value_of(call[at]));
  }
  return operands;
}

}  // namespace baker::glsl
