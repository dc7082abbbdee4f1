#include "compiler/analysis/legality.hpp"

#include <algorithm>
#include <functional>

#include "compiler/ir/opcodes.hpp"
#include "compiler/ir/types.hpp"

namespace baker::ir {
namespace {

constexpr std::string_view chosen_at_run_time =
    "this texture, sampler or buffer is chosen at run time, which Vulkan does not allow; use each one in its "
    "own branch, or index a global array";
constexpr std::string_view indexed_at_run_time =
    "a local array of textures or samplers can be indexed at run time only if it is a copy of a global array";
constexpr std::string_view stored_in_memory =
    "Vulkan does not allow a texture, sampler or buffer in this variable, and its uses cannot be traced to a "
    "global one";
constexpr std::string_view unknown_image =
    "the image of this atomic operation cannot be traced to a global one";
constexpr std::string_view atomic_on_copy =
    "an atomic operation needs groupshared or buffer memory, and a local variable or an inout parameter is a "
    "copy";
constexpr std::string_view malformed_call =
    "the front end cannot pass this buffer to a function; use the global buffer in the function";
constexpr std::string_view missing_counter =
    "the front end has not passed this buffer's counter to the function; use the global buffer here";
constexpr std::string_view miscompiled_initializer =
    "the front end cannot compile an initializer list for an array of textures or samplers; assign each "
    "element";
constexpr std::string_view call_not_inlined =
    "this call is valid only when inlined, and it cannot be inlined";
constexpr std::string_view unbindable_uniform =
    "Vulkan has no descriptor for this uniform; keep textures and samplers apart from constants, in arrays "
    "of one dimension";

bool is_pointer(const Module& module, Id value) { return module[module[value].type].op == Op::TypePointer; }

/// Whether a pointer leads to a resource anywhere but in its descriptor.
bool points_to_copy(const Module& module, Id pointer) {
  return holds_resource(module, pointee_type(module, pointer)) &&
         storage_of(module, pointer) != StorageClass::UniformConstant;
}

bool has_variable_pointers(const Module& module) {
  return module.has(Capability::VariablePointers) || module.has(Capability::VariablePointersStorageBuffer) ||
         module.has(Capability::Addresses);
}

bool is_illegal_argument(const Module& module, Id value) {
  if (!module.facts_of_value(value).holds_handle) return false;
  if (!is_pointer(module, value)) {
    const Op type = module[module[value].type].op;
    return (type == Op::TypeStruct || type == Op::TypeArray) && holds_resource(module, module[value].type);
  }
  const StorageClass storage = storage_of(module, value);
  return points_to_copy(module, value) || storage == StorageClass::Uniform ||
         (storage == StorageClass::StorageBuffer && !has_variable_pointers(module));
}

/// The types of the parameters of the function that is called.
Ids parameter_types(const Module& module, const Instruction& call) {
  return module[module[call.operands[0]].operands[0]].operands.from(1);
}

/// Whether `test(argument's class, parameter's class)` holds for a pointer that the call passes.
bool any_pointer_argument(const Module& module, const Instruction& call, const auto& test) {
  const Ids types = parameter_types(module, call);
  for (uint32_t index = 0; index < types.size() && index + 1 < call.operands.size(); ++index) {
    const Id argument = call.operands[index + 1];
    if (module[argument].type != types[index] && is_pointer(module, argument) &&
        module[types[index]].op == Op::TypePointer &&
        test(storage_of(module, argument), module[types[index]].as<StorageClass>(0))) {
      return true;
    }
  }
  return false;
}

std::string_view violation_by_call(const Module& module, const Instruction& call) {
  if (is_malformed_call(module, call)) return malformed_call;
  const bool is_illegal =
      mixes_storage_classes(module, call) || holds_resource(module, call.type) ||
      std::ranges::any_of(call.operands.from(1), [&](Id each) { return is_illegal_argument(module, each); });
  return is_illegal ? call_not_inlined : "";
}

bool is_atomic_on_local(const Module& module, const Instruction& instruction) {
  return instruction.op >= Op::AtomicLoad && instruction.op <= Op::AtomicXor &&
         is_pointer(module, instruction.operands[0]) &&
         storage_of(module, instruction.operands[0]) == StorageClass::Function;
}

bool accesses_memory(Op op) { return op == Op::Load || op == Op::Store || is_access_chain(op); }

Id find_instruction(const Module& module, const Function& function, const auto& test) {
  for (Id block : function.blocks) {
    for (Id id : module.code(block)) {
      if (test(module[id])) return id;
    }
  }
  return Id::none;
}

Id find_instruction(const Module& module, const auto& test) {
  for (const Function& function : module.functions) {
    if (const Id id = find_instruction(module, function, test); id != Id::none) return id;
  }
  return Id::none;
}

/// A global variable that holds a resource and is not its descriptor, such as a static texture.
Id find_global_copy(const Module& module) {
  const auto found = std::ranges::find_if(
      module.globals, [&](Id id) { return module[id].op == Op::Variable && points_to_copy(module, id); });
  return found != module.globals.end() ? *found : Id::none;
}

bool has_local_copy(const Module& module, const Function& function) {
  return std::ranges::any_of(function.variables, [&](Id id) { return points_to_copy(module, id); }) ||
         std::ranges::any_of(function.parameters, [&](Id id) { return is_illegal_argument(module, id); });
}

}  // namespace

bool holds_resource(const Module& module, Id type) {
  if (!module.facts(type).holds_handle || module.has(Capability::BindlessTextureNV)) return false;
  if (!has_variable_pointers(module)) return true;
  IdSet seen;
  for (std::vector<Id> pending{type}; !pending.empty();) {
    const Id id = without_arrays(module, pending.back());
    pending.pop_back();
    if (!module.facts(id).holds_handle || module[id].op == Op::TypePointer || !seen.insert(id)) continue;
    if (module[id].op != Op::TypeStruct) return true;
    pending.insert(pending.end(), module[id].operands.begin(), module[id].operands.end());
  }
  return false;
}

bool mixes_storage_classes(const Module& module, const Instruction& call) {
  return any_pointer_argument(module, call, std::not_equal_to());
}

bool is_malformed_call(const Module& module, const Instruction& call) {
  return parameter_types(module, call).size() != call.operands.size() - 1 ||
         any_pointer_argument(module, call, [](StorageClass argument, StorageClass parameter) {
           return argument == StorageClass::Function &&
                  (parameter == StorageClass::Uniform || parameter == StorageClass::StorageBuffer);
         });
}

std::string_view violation_by(const Module& module, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Load:
    case Op::Store:
    case Op::AccessChain:
    case Op::InBoundsAccessChain: {
      const Id pointer = instruction.operands[0];
      if (module[pointer].op == Op::Undef && holds_resource(module, module[pointer].type))
        return missing_counter;
      if (!points_to_copy(module, pointer)) return {};
      const bool is_local_array = storage_of(module, pointer) == StorageClass::Function &&
                                  module[pointee_type(module, pointer)].op == Op::TypeArray;
      return is_local_array ? indexed_at_run_time : stored_in_memory;
    }
    case Op::Phi:
    case Op::Select: return holds_resource(module, instruction.type) ? chosen_at_run_time : "";
    case Op::CompositeConstruct:
    case Op::CompositeInsert: return holds_resource(module, instruction.type) ? indexed_at_run_time : "";
    case Op::CompositeExtract:
    case Op::VectorExtractDynamic:
      return holds_resource(module, module[instruction.operands[0]].type) ? indexed_at_run_time : "";
    case Op::ImageTexelPointer: {
      const Id image = instruction.operands[0];
      const bool is_value = module[module[image].type].op == Op::TypeImage;
      return is_value || points_to_copy(module, image) ? unknown_image : "";
    }
    case Op::FunctionCall: return violation_by_call(module, instruction);
    default: return is_atomic_on_local(module, instruction) ? atomic_on_copy : "";
  }
}

bool needs_legalization(const Module& module, const Function& function) {
  const auto is_illegal = [&](const Instruction& each) { return !violation_by(module, each).empty(); };
  return holds_resource(module, module[function.id].type) || has_local_copy(module, function) ||
         find_instruction(module, function, is_illegal) != Id::none;
}

bool needs_legalization(const Module& module) {
  // This runs on every module. Most instructions access memory, and the variables already tell about those.
  const auto is_illegal = [&](const Instruction& each) {
    return !accesses_memory(each.op) && !violation_by(module, each).empty();
  };
  return find_global_copy(module) != Id::none ||
         std::ranges::any_of(module.functions,
                             [&](const Function& each) { return has_local_copy(module, each); }) ||
         find_instruction(module, is_illegal) != Id::none;
}

std::optional<Violation> find_violation(const Module& module) {
  // One cause leaves several violations, so the most telling kind is reported. A phi has no line of its own,
  // but what uses it has.
  const auto is_illegal = [&](const Instruction& each) { return !violation_by(module, each).empty(); };
  const auto is_choice = [&](Id id) {
    return (module[id].op == Op::Phi || module[id].op == Op::Select) && is_illegal(module[id]);
  };
  const auto first = [&](const auto& test) {
    return find_instruction(module,
                            [&](const Instruction& each) { return each.op != Op::Phi && test(each); });
  };
  Id id = first([&](const Instruction& each) { return each.op == Op::FunctionCall && is_illegal(each); });
  if (id == Id::none) {
    id = first([&](const Instruction& each) { return std::ranges::any_of(each.operands, is_choice); });
    if (id != Id::none) return Violation{id, chosen_at_run_time};
    id = first([&](const Instruction& each) {
      return each.op != Op::CompositeConstruct && each.op != Op::CompositeInsert && is_illegal(each);
    });
  }
  if (id == Id::none) id = find_instruction(module, is_illegal);
  if (id != Id::none) return Violation{id, violation_by(module, module[id])};
  if (needs_legalization(module)) return Violation{find_global_copy(module), stored_in_memory};
  return std::nullopt;
}

std::optional<Violation> find_miscompiled_initializer(const Module& module) {
  const Id id = find_instruction(module, [&](const Instruction& each) {
    return each.op == Op::CopyLogical && holds_resource(module, each.type) &&
           module[each.type].op != module[module[each.operands[0]].type].op;
  });
  return id != Id::none ? std::optional(Violation{id, miscompiled_initializer}) : std::nullopt;
}

std::optional<Violation> find_unbindable_uniform(const Module& module) {
  const auto is_unbindable = [&](Id id) {
    if (module[id].op != Op::Variable || storage_of(module, id) != StorageClass::UniformConstant)
      return false;
    Id type = pointee_type(module, id);
    if (module[type].op == Op::TypeArray || module[type].op == Op::TypeRuntimeArray)
      type = module[type].operands[0];
    return module[type].op == Op::TypeStruct || module[type].op == Op::TypeArray ||
           module.facts(type).is_plain();
  };
  if (std::ranges::none_of(module.globals, is_unbindable)) return std::nullopt;
  const Id user = find_instruction(
      module, [&](const Instruction& each) { return std::ranges::any_of(each.operands, is_unbindable); });
  return user != Id::none ? std::optional(Violation{user, unbindable_uniform}) : std::nullopt;
}

}  // namespace baker::ir
