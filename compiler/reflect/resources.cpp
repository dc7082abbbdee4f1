#include "compiler/reflect/resources.hpp"

#include <algorithm>

#include "compiler/analysis/calls.hpp"
#include "compiler/ir/decoration_value.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/reader.hpp"

namespace baker {
namespace {

using namespace ir;

Resource describe(const Module& module, Id variable) {
  std::string_view name = module.name(variable);
  if (name.empty()) name = module.name(without_arrays(module, pointee_type(module, variable)));
  return {std::string(name), decoration_value(module, variable, Decoration::DescriptorSet).value_or(0),
          decoration_value(module, variable, Decoration::Binding).value_or(0)};
}

}  // namespace

Result<std::vector<Resource>> used_resources(std::span<const uint32_t> words) {
  const auto module = read_module(words);
  if (!module) return fail("{}", module.error().message);
  std::vector<Resource> resources;
  IdSet seen(module->id_count());
  for (size_t function : callees_first(*module)) {
    for_each_instruction(*module, module->functions[function], [&](Id, const Instruction& instruction) {
      for (Id operand : instruction.operands) {
        if (module->is_decorated(operand, Decoration::Binding) && seen.insert(operand)) {
          resources.push_back(describe(*module, operand));
        }
      }
    });
  }
  std::ranges::sort(resources);
  return resources;
}

}  // namespace baker
