// Removes NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo, whose scopes and variables would be untrue of
// optimized code and would keep that code from changing. With `debug`, their lines live on as OpLine.
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

constexpr uint32_t debug_line = 103;

/// DebugLine's operands are the set, a DebugSource, the first and last line, and the first and last column.
uint32_t add_location(Module& module, const Instruction& line) {
  module.locations.push_back({module[line.operands[1]].operands[1],
                              constant_index(module, line.operands[2]).value_or(0),
                              constant_index(module, line.operands[4]).value_or(0)});
  return static_cast<uint32_t>(module.locations.size() - 1);
}

}  // namespace

bool strip_shader_debug_info(PassContext& context) {
  Module& module = context.module;
  if (std::erase_if(module.globals, [&](Id id) { return is_debug_info(module, module[id]); }) == 0)
    return false;
  for (const Function& function : module.functions) {
    uint32_t location = 0;
    for_each_statement(module, function, [&](Id id, Instruction& statement) {
      if (!is_debug_info(module, statement)) {
        if (statement.location == 0) statement.location = location;
        return;
      }
      if (context.options.debug && statement.literals[0] == debug_line)
        location = add_location(module, statement);
      module.erase(id);
    });
  }
  return true;
}

}  // namespace baker::ir
