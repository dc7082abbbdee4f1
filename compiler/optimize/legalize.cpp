// Mends what front ends are known to get wrong, whether or not the module is optimized:
// - glslang 12 converts a storage-only type to itself, which no conversion may do;
// - it also marks an RWStructuredBuffer BufferBlock, which SPIR-V 1.4 removed;
// - and where such a buffer is a parameter, it lists the parameter in the entry point's interface.
#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/optimize/edits.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

bool remove_idle_conversions(Module& module, const Function& function) {
  bool changed = false;
  for_each_statement(module, function, [&](Id id, Instruction& statement) {
    if (statement.op != Op::FConvert && statement.op != Op::SConvert && statement.op != Op::UConvert) return;
    const Id operand = module.resolve(statement.operands[0]);
    if (module[operand].type != statement.type) return;
    module.replace(id, operand);
    changed = true;
  });
  if (changed) module.resolve_operands(function);
  return changed;
}

}  // namespace

bool replace_buffer_blocks(PassContext& context) {
  Module& module = context.module;
  if (module.version < spirv_version(1, 4)) return false;
  std::vector<Id> buffers;
  for (Id id : module.globals) {
    if (module[id].op == Op::Variable &&
        module.is_decorated(without_arrays(module, pointee_type(module, id)), Decoration::BufferBlock)) {
      buffers.push_back(id);
    }
  }
  if (buffers.empty()) return false;
  change_storage(module, buffers, StorageClass::StorageBuffer);
  for (Id id : module.globals) {
    if (!module.is_decorated(id, Decoration::BufferBlock)) continue;
    std::vector<Annotation> list = module.annotations(id);
    std::ranges::find(list, Decoration::BufferBlock, &Annotation::kind)->kind = Decoration::Block;
    module.set_annotations(id, std::move(list));
  }
  return true;
}

bool legalize(PassContext& context) {
  bool changed = false;
  for (EntryPoint& entry : context.module.entry_points)
    changed |= std::erase_if(entry.interface,
                             [&](Id id) { return context.module[id].op == Op::FunctionParameter; }) != 0;
  for (const Function& function : context.module.functions)
    changed |= remove_idle_conversions(context.module, function);
  return changed;
}

bool keeps_handles_in_variables(const Module& module) {
  return std::ranges::any_of(module.functions, [&](const Function& function) {
    return std::ranges::any_of(function.variables,
                               [&](Id id) { return module.facts(pointee_type(module, id)).holds_handle; });
  });
}

}  // namespace baker::ir
