// The shader's own functions, and calls of them.
#include "compiler/glsl/emit/emitter.hpp"
#include "compiler/ir/types.hpp"

namespace baker::glsl {
namespace {

/// An argument that is passed neither in place nor by value is copied to a variable of the caller. An `out`
/// or `inout` one is copied back after the call.
bool is_passed_in_place(const Variable& parameter) { return parameter.type->contains(holds::opaque); }
bool is_passed_by_value(const Variable& parameter) {
  return parameter.qualifiers.storage == Storage::read_only && !is_passed_in_place(parameter);
}

}  // namespace

void Emitter::declare_function(const Function& function) {
  function_positions_[function.number] = static_cast<uint32_t>(module_.functions.size());
  ir::Function& declared = module_.functions.emplace_back();
  std::vector<Id> types{Id::none};
  for (const Variable* parameter : function.parameters) {
    const Qualifiers& qualifiers = parameter->qualifiers;
    const bool is_value = is_passed_by_value(*parameter);
    const Id held = type_of(parameter->type);
    types.push_back(is_value ? held
                             : builder_.pointer_type(storage_class_of(*parameter->type, qualifiers), held));
    const Id id = variables_[parameter->number] =
        declared.parameters.emplace_back(module_.add(Op::FunctionParameter, types.back()));
    if (is_value) values_.insert(id);
    module_[id].flags.relaxed = is_relaxed(qualifiers.precision);

    DecorationList decorations;
    decorate_memory(decorations, qualifiers.memory);
    const bool is_restricted = (qualifiers.memory & memory::restrict) != 0;
    if (parameter->type->basic == Basic::reference && !(is_value && is_restricted))
      decorations.add(is_value        ? Decoration::Aliased
                      : is_restricted ? Decoration::RestrictPointer
                                      : Decoration::AliasedPointer);
    builder_.decorate(id, std::move(decorations));
    builder_.name(id, parameter->name);
    add_arithmetic_capabilities(*parameter->type);
  }
  types[0] = type_of(function.result);
  declared.id =
      module_.add(Op::Function, types[0], {builder_.intern(Op::TypeFunction, Id::none, types)}, {0});
  module_[declared.id].flags.relaxed = is_relaxed(function.result_traits.precision);
  builder_.name(declared.id, module_.functions.size() == 1 ? context_.options.entry : function.name);
}

void Emitter::define_function(const Function& function) {
  function_ = &function;
  builder_.begin_function(module_.functions[function_positions_[function.number]]);
  emit_statements(function.body);
  if (function.result->basic == Basic::void_) return builder_.end_block(Op::Return);
  builder_.end_block(Op::ReturnValue, {builder_.intern(Op::Undef, type_of(function.result))});
}

Id Emitter::call(const Node& node) {
  const std::span<Variable* const> parameters = node.function->parameters;
  const ir::Function& callee = module_.functions[function_positions_[node.function->number]];
  const std::span<Place> places = context_.arena.make_array<Place>(parameters.size());
  for (size_t at = 0; at < places.size(); ++at)
    places[at] = is_passed_by_value(*parameters[at]) ? value_place(value_of(node[at])) : place_of(node[at]);

  // As in glslang, a variable is read only once all the arguments have been evaluated.
  const std::span<Id> operands = context_.arena.make_array<Id>(1 + parameters.size());
  operands[0] = callee.id;
  for (size_t at = 0; at < places.size(); ++at) {
    const ir::Instruction& parameter = module_[callee.parameters[at]];
    Id& argument = operands[1 + at];
    if (is_passed_in_place(*parameters[at])) {
      places[at].is_non_uniform = false;
      argument = pointer_to(places[at]);
    } else if (is_passed_by_value(*parameters[at])) {
      argument = places[at].base;
      if (module_[argument].type != parameter.type ||
          is_relaxed(node[at].traits.precision) != parameter.flags.relaxed)
        argument = copy_through_variable(argument, *node[at].type, parameter.type, parameter.flags);
    } else {
      argument = builder_.add_local(ir::pointee_type(module_, callee.parameters[at]), parameter.flags);
      builder_.name(argument, "param");
      Place copy = pointer_place(argument);
      if (parameters[at]->qualifiers.storage != Storage::out)
        store(copy, *node[at].type, load(places[at], node[at]));
    }
  }

  const Flags flags{.relaxed = is_relaxed(node.traits.precision), .non_uniform = node.traits.is_non_uniform};
  const Id result = builder_.emit(Op::FunctionCall, module_[callee.id].type, operands, {}, flags);
  for (size_t at = 0; at < places.size(); ++at) {
    if (!parameter_of(*node.function, at).is_written()) continue;
    const Id copy = operands[1 + at];
    store(places[at], *node[at].type,
          builder_.emit(Op::Load, ir::pointee_type(module_, copy), {copy}, {},
                        {.non_uniform = node[at].traits.is_non_uniform}));
  }
  return result;
}

}  // namespace baker::glsl
