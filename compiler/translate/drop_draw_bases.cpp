// slangc computes SV_VertexID and SV_InstanceID by subtracting the draw's bases from Vulkan's indices. Older
// versions of Direct3D and OpenGL cannot read those bases, and their own indices need no such correction.
#include "compiler/translate/drop_draw_bases.hpp"

#include "compiler/ir/constants.hpp"
#include "compiler/ir/decoration_value.hpp"
#include "compiler/spirv/reader.hpp"
#include "compiler/spirv/writer.hpp"

namespace baker::cross {

void drop_draw_bases(Shader& shader) {
  using namespace ir;
  const auto is_base = [](const std::string& name) { return name == "BaseVertex" || name == "BaseInstance"; };
  if (std::ranges::none_of(shader.reflection.builtin_inputs, is_base)) return;
  auto module = read_module(shader.words);
  if (!module) return;
  const auto is_base_variable = [&](Id id) {
    const std::optional<uint32_t> built_in = decoration_value(*module, id, Decoration::BuiltIn);
    return built_in == std::to_underlying(BuiltIn::BaseVertex) ||
           built_in == std::to_underlying(BuiltIn::BaseInstance);
  };
  for (const Function& function : module->functions) {
    for_each_instruction(*module, function, [&](Id id, const Instruction& load) {
      if (load.op == Op::Load && is_base_variable(load.operands[0]))
        module->replace(id, make_splat(*module, load.type, 0));
    });
    module->resolve_operands(function);
  }
  std::erase_if(module->globals, is_base_variable);
  for (EntryPoint& entry : module->entry_points) std::erase_if(entry.interface, is_base_variable);
  shader.words = write_module(*module);
  std::erase_if(shader.reflection.builtin_inputs, is_base);
}

}  // namespace baker::cross
