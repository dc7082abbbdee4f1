#include "compiler/link/varyings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/analysis/effects.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/ir/decoration_value.hpp"
#include "compiler/ir/types.hpp"
#include "compiler/spirv/reader.hpp"

namespace baker {
namespace ir {
namespace {

/// More than any device has. An array of unknown length takes all up to here.
constexpr uint32_t max_locations = 1024;

uint32_t location_count(const Module& module, Id type) {
  const TypeFacts facts = module.facts(type);
  if (facts.components != 0) return facts.bits == 64 && facts.components > 2 ? 2 : 1;
  const uint32_t elements = element_count(module, type);
  if (elements == 0) return max_locations;
  uint64_t count = 0;
  if (module[type].op == Op::TypeStruct) {
    for (const Id member : module[type].operands) count += location_count(module, member);
  } else {
    count = uint64_t{elements} * location_count(module, element_type(module, type, 0));
  }
  return static_cast<uint32_t>(std::min<uint64_t>(count, max_locations));
}

/// Whether the variable is an array with an element for each vertex or primitive.
bool is_arrayed(const Module& module, Id variable) {
  if (has_decoration_within(module, variable, Decoration::Patch)) return false;
  const bool is_input = storage_of(module, variable) == StorageClass::Input;
  switch (module.entry_points[0].model) {
    case ExecutionModel::Vertex: return false;
    case ExecutionModel::Fragment: return has_decoration_within(module, variable, Decoration::PerVertexKHR);
    case ExecutionModel::TessellationControl: return true;
    case ExecutionModel::TessellationEvaluation:
    case ExecutionModel::Geometry: return is_input;
    default: return !is_input;
  }
}

/// An output that is not written on some path is undefined there, so it may have the constant too.
std::optional<Components> sole_constant_stored(const Module& module, Id output, Ids users) {
  std::optional<Components> value;
  for (const Id id : users) {
    const Instruction& user = module[id];
    if (user.op != Op::Store || user.operands[0] != output) return std::nullopt;
    const std::optional<Components> stored = constant_components(module, user.operands[1]);
    if (!stored || (value && value != stored)) return std::nullopt;
    value = stored;
  }
  return module[output].operands.empty() ? value : std::nullopt;
}

StageVaryings find_varyings(const Module& module) {
  const IdMap<std::vector<Id>> users = users_of_globals(module);
  std::vector<uint32_t> inputs;
  std::vector<ConstantVarying> constants;
  for (const Id id : module.globals) {
    if (module[id].op != Op::Variable) continue;
    if (storage_of(module, id) == StorageClass::Input)
      std::ranges::copy(locations_of(module, id), std::back_inserter(inputs));
    if (storage_of(module, id) != StorageClass::Output || module.is_decorated(id, Decoration::Invariant))
      continue;
    ConstantVarying varying = describe_varying(module, id);
    const std::optional<Components> value = sole_constant_stored(module, id, users.get(id));
    if (varying.type.empty() || !value) continue;
    varying.bits.assign(value->begin(), value->end());
    constants.push_back(std::move(varying));
  }
  std::ranges::sort(inputs);
  return {std::move(inputs), std::move(constants)};
}

}  // namespace

std::vector<uint32_t> locations_of(const Module& module, Id variable) {
  Id type = pointee_type(module, variable);
  if (module[type].op == Op::TypeArray && is_arrayed(module, variable)) type = module[type].operands[0];
  std::vector<uint32_t> locations;
  uint32_t next = decoration_value(module, variable, Decoration::Location).value_or(max_locations);
  const auto add = [&](Id part) {
    for (uint32_t left = location_count(module, part); left > 0 && next < max_locations; --left)
      locations.push_back(next++);
  };
  if (module[type].op != Op::TypeStruct) {
    add(type);
    return locations;
  }
  for (uint32_t member = 0; member < module[type].operands.size(); ++member) {
    next = decoration_value(module, type, Decoration::Location, member).value_or(next);
    add(module[type].operands[member]);
  }
  return locations;
}

ConstantVarying describe_varying(const Module& module, Id variable) {
  const TypeFacts facts = module.facts(pointee_type(module, variable));
  const bool is_plain =
      facts.components != 0 && facts.is_plain() && module.is_decorated(variable, Decoration::Location);
  return {
      decoration_value(module, variable, Decoration::Location).value_or(0),
      decoration_value(module, variable, Decoration::Component).value_or(0),
      is_plain ? fmt::format("{} {}x{}", static_cast<int>(facts.scalar), facts.bits, facts.components) : ""};
}

IdMap<std::vector<Id>> users_of_globals(const Module& module) {
  IdMap<std::vector<Id>> users;
  for (const Function& function : module.functions) {
    for_each_instruction(module, function, [&](Id id, const Instruction& instruction) {
      if (is_access_chain(instruction.op)) return;
      for (const Id operand : instruction.operands) {
        if (const Id root = root_of(module, operand); module[root].op == Op::Variable)
          users[root].push_back(id);
      }
    });
  }
  return users;
}

}  // namespace ir

StageVaryings varyings_of(std::string_view code) try {
  const Words words = words_of(code).value_or(Words());
  const auto module = ir::read_module(words, ir::DebugInfo::drop);
  return module && module->entry_points.size() == 1 ? ir::find_varyings(*module) : StageVaryings();
} catch (const ir::BrokenInvariant&) {
  return {};
}

}  // namespace baker
