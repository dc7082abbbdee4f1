// Repairs the known bugs of front ends, whether or not the module is optimized. glslang 12 converts a
// storage-only type to itself, which no conversion may do. glslang selects between two arrays of vectors in
// one instruction, which needs SPIR-V 1.4. And where a structured buffer is a parameter, glslang
// - lists the parameter in the entry point's interface;
// - gives the buffer's counter a struct without an offset;
// - leaves the counter out of the call if the buffer is the only argument.
// Before its own legalization, dxc gives the format of `[[vk::image_format]]` to the variable, and not to its
// loads.
#include "compiler/ir/builder.hpp"
#include "compiler/ir/constants.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

bool remove_identity_conversion(Module& module, Id id) {
  const Id operand = module.resolve(module[id].operands[0]);
  if (module[operand].type != module[id].type) return false;
  module.replace(id, operand);
  return true;
}

/// Selects each element by itself. An array whose length is a specialization constant stays as it is.
bool split_array_select(Module& module, Id id) {
  const Id type = module[id].type;
  if (module.version >= spirv_version(1, 4) || module[type].op != Op::TypeArray ||
      element_count(module, type) == 0)
    return false;
  const Id element = element_type(module, type, 0);
  const Id scalar = module[id].operands[0], yes = module[id].operands[1], no = module[id].operands[2];
  Builder builder(module, id);
  const Id condition =
      module[element].op == Op::TypeVector ? builder.splat(scalar, element_count(module, element)) : scalar;
  std::vector<Id> elements(element_count(module, type));
  for (uint32_t at = 0; at < elements.size(); ++at) {
    elements[at] =
        builder.emit(Op::Select, element, {condition, builder.extract(yes, at), builder.extract(no, at)});
    split_array_select(module, elements[at]);
  }
  module.rewrite(id, Op::CompositeConstruct, elements);
  return true;
}

/// For a load of an image, or an access chain that leads to one.
bool take_image_type_of_variable(Module& module, Id id) {
  Instruction& access = module[id];
  if (!module.facts(access.type).holds_handle ||
      storage_of(module, access.operands[0]) != StorageClass::UniformConstant)
    return false;
  const Id image = without_arrays(module, pointee_type(module, access.operands[0]));
  const Id stated = access.op == Op::Load ? access.type : pointee_type(module, id);
  if (image == stated || module[image].op != Op::TypeImage || module[stated].op != Op::TypeImage)
    return false;
  access.type = access.op == Op::Load ? image : pointer_type(module, StorageClass::UniformConstant, image);
  return true;
}

bool is_counter_pointer(const Module& module, Id type) {
  if (module[type].op != Op::TypePointer) return false;
  const Id block = module[type].operands[0];
  const bool is_buffer =
      module.is_decorated(block, Decoration::BufferBlock) || module.is_decorated(block, Decoration::Block);
  return is_buffer && element_count(module, block) == 1 &&
         module.facts(element_type(module, block, 0)).is_integer();
}

/// Most functions never use the counter. If one does, legalization reports the undefined pointer.
bool add_missing_counter(Module& module, Id id) {
  const Ids call = module[id].operands;
  if (call.size() != 2) return false;
  const Ids signature = module[module[call[0]].operands[0]].operands;
  if (signature.size() != 3 || !is_counter_pointer(module, signature[2])) return false;
  module.set_operands(id, {call[0], call[1], make_undefined(module, signature[2])});
  return true;
}

bool add_counter_offset(Module& module, Id parameter) {
  const Id block = pointee_type(module, parameter);
  if (!is_counter_pointer(module, module[parameter].type) ||
      module.find_decoration(block, Decoration::Offset, 0) != nullptr)
    return false;
  std::vector<AppliedDecoration> list = module.decorations(block);
  list.push_back({.member = 0, .kind = Decoration::Offset, .op = Op::MemberDecorate, .literals = {0}});
  module.set_decorations(block, std::move(list));
  return true;
}

bool repair_function(Module& module, const Function& function) {
  bool changed = false;
  for (Id parameter : function.parameters) changed |= add_counter_offset(module, parameter);
  for_each_instruction(module, function, [&](Id id, const Instruction& instruction) {
    if (instruction.op == Op::FConvert || instruction.op == Op::SConvert || instruction.op == Op::UConvert)
      changed |= remove_identity_conversion(module, id);
    if (instruction.op == Op::FunctionCall) changed |= add_missing_counter(module, id);
    if (instruction.op == Op::Load || instruction.op == Op::AccessChain)
      changed |= take_image_type_of_variable(module, id);
    if (instruction.op == Op::Select) changed |= split_array_select(module, id);
  });
  if (changed) module.resolve_operands(function);
  return changed;
}

}  // namespace

bool repair_front_end_bugs(PassContext& context) {
  bool changed = false;
  for (EntryPoint& entry : context.module.entry_points)
    changed |= std::erase_if(entry.interface,
                             [&](Id id) { return context.module[id].op == Op::FunctionParameter; }) != 0;
  for (const Function& function : context.module.functions)
    changed |= repair_function(context.module, function);
  return changed;
}

}  // namespace baker::ir
