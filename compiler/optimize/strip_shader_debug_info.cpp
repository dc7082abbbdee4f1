// Removes NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo, whose scopes and variables would be wrong for
// optimized code and would block optimization. With `debug`, their lines are kept as OpLine and their source
// text as OpSource.
//
// A debug build that is only legalized keeps its scopes and variables, as debug_scopes.hpp describes.
#include "compiler/ir/constants.hpp"
#include "compiler/optimize/debug_scopes.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/spirv/debug_info.hpp"

namespace baker::ir {
namespace {

/// The literals of an OpSource are its language, its version and then its text.
bool has_source_text(const Module& module, Id file) {
  return std::ranges::any_of(module.source_info, [&](Id id) {
    const Instruction& source = module[id];
    return source.op == Op::Source && source.literals.size() > 2 &&
           Literals(module[source.operands[0]].literals) == Literals(module[file].literals);
  });
}

void keep_source_text(Module& module) {
  const Id unit = find_compilation_unit(module);
  const uint32_t language =
      unit != Id::none ? constant_index(module, module[unit].operands[4]).value_or(0) : 0;
  for (const auto& [debug_source, text] : debug_source_texts(module)) {
    const Id name = module[debug_source].operands[1];
    if (text.empty() || has_source_text(module, name)) continue;
    const std::vector<std::string_view> pieces = split_source_text(text);
    std::vector<uint32_t> literals = pack_string(pieces.front());
    literals.insert(literals.begin(), {language, 0});  // A DebugSource does not give the language's version.
    const Id source = module.source_info.emplace_back(module.add(Op::Source, Id::none, {name}, literals));
    module[source].early_literals = 0b11;
    for (const std::string_view piece : std::span(pieces).subspan(1))
      module.source_info.push_back(module.add(Op::SourceContinued, Id::none, {}, pack_string(piece)));
  }
}

}  // namespace

bool strip_shader_debug_info(PassContext& context) {
  Module& module = context.module;
  if (keeps_debug_scopes(module, context.options))
    return context.legalization == Legalization::exhaustive && remove_debug_variables(module);
  if (context.options.debug) keep_source_text(module);
  if (std::erase_if(module.globals, [&](Id id) { return is_debug_info(module, module[id]); }) == 0)
    return false;
  for (const Function& function : module.functions) {
    uint32_t location = 0;
    for_each_instruction(module, function, [&](Id id, Instruction& instruction) {
      const std::optional<DebugOp> op = debug_op_of(module, id);
      if (!op) {
        if (instruction.location == 0) instruction.location = location;
        return;
      }
      if (context.options.debug && op == DebugOp::line) {
        location = static_cast<uint32_t>(module.locations.size());
        module.locations.push_back(location_of_debug_line(module, id));
      }
      module.erase(id);
    });
  }
  return true;
}

}  // namespace baker::ir
