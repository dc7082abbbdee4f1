// Drops the variables, types, constants and capabilities that nothing uses.
//
// A stage's inputs and outputs stay, as the next stage may declare them, and so does whatever has a location
// or is a built-in. With `preserve_bindings`, so do resources. But engines that use dxc count on its
// optimizer to drop an unused input, so with `trims_like_dxc` only the outputs of the entry points stay.
#include <algorithm>

#include "compiler/ir/types.hpp"
#include "compiler/optimize/passes.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker::ir {
namespace {

/// An input that is decorated Sample makes the shader run for each sample.
bool is_droppable_varying(const Module& module, Id id) {
  return module[id].op == Op::Variable && storage_of(module, id) == StorageClass::Input &&
         has_decoration_within(module, id, Decoration::Location) &&
         !has_decoration_within(module, id, Decoration::Sample);
}

bool must_stay(const PassContext& context, Id id) {
  const Module& module = context.module;
  const Instruction& global = module[id];
  if (global.op == Op::ExtInst || global.op == ext_inst_with_forward_refs) return true;
  if (module.is_decorated(id, Decoration::LinkageAttributes)) return true;
  if (context.options.drops_unread_varyings && is_droppable_varying(module, id)) return false;
  const bool trims = context.options.trims_like_dxc && global.op == Op::Variable;
  if (!trims &&
      (module.is_decorated(id, Decoration::BuiltIn) || module.is_decorated(id, Decoration::Location)))
    return true;
  if (global.op != Op::Variable) return false;
  switch (global.as<StorageClass>(0)) {
    case StorageClass::Private:
    case StorageClass::Workgroup: return false;
    case StorageClass::PushConstant:
    case StorageClass::StorageBuffer:
    case StorageClass::Uniform:
    case StorageClass::UniformConstant: return context.options.preserve_bindings;
    case StorageClass::Output:
      return !trims || std::ranges::any_of(module.entry_points, [&](const EntryPoint& entry) {
        return std::ranges::count(entry.interface, id) != 0;
      });
    default: return !trims;
  }
}

/// What the module uses: globals by id, and opcodes and scalar types by the capability that they need.
class Usage {
 public:
  explicit Usage(const PassContext& context)
      : module_(context.module), used_(module_.id_count()), opcodes_(opcode_limit) {
    for (const Function& function : module_.functions) {
      for (const std::vector<Id>* list : {&function.parameters, &function.variables}) {
        for (Id id : *list) use(id);
      }
      use(function.id);
      for_each_instruction(module_, function, [&](Id id, const Instruction&) { use_operands_of(id); });
    }
    for (Id mode : module_.execution_modes) use(mode);
    for (Id id : module_.globals) {
      if (must_stay(context, id)) use(id);
    }
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      use_operands_of(id);
    }
  }

  bool contains(Id id) const { return used_.contains(id); }

  /// True for every capability that is not listed here.
  bool needs(Capability capability) const {
    switch (capability) {
      case Capability::Int8: return has_scalar(Op::TypeInt, 8);
      case Capability::Int16: return has_scalar(Op::TypeInt, 16);
      case Capability::Int64: return has_scalar(Op::TypeInt, 64);
      case Capability::Float16: return has_scalar(Op::TypeFloat, 16);
      case Capability::Float64: return has_scalar(Op::TypeFloat, 64);
      case Capability::StorageBuffer8BitAccess:
      case Capability::UniformAndStorageBuffer8BitAccess:
      case Capability::StoragePushConstant8: return needs(Capability::Int8);
      case Capability::StorageBuffer16BitAccess:
      case Capability::UniformAndStorageBuffer16BitAccess:
      case Capability::StoragePushConstant16:
      case Capability::StorageInputOutput16: return needs(Capability::Int16) || needs(Capability::Float16);
      case Capability::ImageQuery: return has_any(Op::ImageQuerySizeLod, Op::ImageQuerySamples);
      case Capability::DerivativeControl: return has_any(Op::DPdxFine, Op::FwidthCoarse);
      case Capability::InterpolationFunction:
        return has_any(Op::GlslInterpolateAtCentroid, Op::GlslInterpolateAtOffset);
      default: return true;
    }
  }

 private:
  void use(Id id) {
    if (module_[id].block == Id::none && used_.insert(id)) pending_.push_back(id);
  }

  void use_operands_of(Id id) {
    const Instruction& instruction = module_[id];
    opcodes_[static_cast<uint16_t>(instruction.op)] = true;
    if (instruction.op == Op::TypeInt || instruction.op == Op::TypeFloat)
      scalars_.emplace_back(instruction.op, instruction.literals[0]);
    use(instruction.type);
    for (Id operand : instruction.operands) use(operand);
    for (const AppliedDecoration& decoration : module_.decorations(id)) {
      for (Id operand : decoration.operands) use(operand);
    }
  }

  bool has_scalar(Op op, uint32_t bits) const {
    return std::ranges::count(scalars_, std::pair(op, bits)) != 0;
  }
  bool has_any(Op first, Op last) const {
    const auto at = [&](Op op) { return opcodes_.begin() + static_cast<uint16_t>(op); };
    return std::find(at(first), at(last) + 1, true) != at(last) + 1;
  }

  const Module& module_;
  IdSet used_;
  std::vector<Id> pending_;
  std::vector<bool> opcodes_;
  std::vector<std::pair<Op, uint32_t>> scalars_;
};

}  // namespace

bool remove_unused_globals(PassContext& context) {
  Module& module = context.module;
  const Usage usage(context);
  const auto is_unused = [&](Id id) { return !usage.contains(id); };
  for (EntryPoint& entry : module.entry_points) std::erase_if(entry.interface, is_unused);
  return std::erase_if(module.globals, is_unused) +
             std::erase_if(module.capabilities, [&](Capability each) { return !usage.needs(each); }) !=
         0;
}

}  // namespace baker::ir
