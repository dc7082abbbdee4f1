// Mends what front ends are known to get wrong, whether or not the module is optimized:
// - glslang 12 converts a storage-only type to itself, which no conversion may do;
// - where an RWStructuredBuffer is a parameter, it lists the parameter in the entry point's interface.
#include "compiler/ir/types.hpp"
#include "compiler/optimize/passes.hpp"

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

bool legalize(PassContext& context) {
  bool changed = false;
  for (EntryPoint& entry : context.module.entry_points)
    changed |= std::erase_if(entry.interface,
                             [&](Id id) { return context.module[id].op == Op::FunctionParameter; }) != 0;
  for (const Function& function : context.module.functions)
    changed |= remove_idle_conversions(context.module, function);
  return changed;
}

}  // namespace baker::ir
