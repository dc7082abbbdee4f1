#include "compiler/ir/types.hpp"

#include <algorithm>

#include "compiler/ir/constants.hpp"

namespace baker::ir {
namespace {

TypeFacts scalar_facts(const Module& module, const Instruction& type) {
  if (type.op == Op::TypeBool) return {.scalar = Scalar::boolean, .bits = 1, .components = 1};
  const uint32_t bits = type.literals[0];
  const bool is_float = type.op == Op::TypeFloat;
  const bool usual_width = bits == 16 || bits == 32 || bits == 64 || (bits == 8 && !is_float);
  if (!usual_width || (is_float && type.literals.size() > 1)) return {.holds_foreign = true};
  const Capability arithmetic = is_float    ? Capability::Float16
                                : bits == 8 ? Capability::Int8
                                            : Capability::Int16;
  return {.scalar = is_float                ? Scalar::real
                    : type.literals[1] != 0 ? Scalar::signed_int
                                            : Scalar::unsigned_int,
          .bits = static_cast<uint8_t>(bits),
          .components = 1,
          .storage_only = bits < 32 && !module.has(arithmetic)};
}

TypeFacts composite_facts(const Module& module, Id type) {
  const Instruction& definition = module[type];
  const bool is_struct = definition.op == Op::TypeStruct;
  TypeFacts facts;
  uint64_t scalars = 0;
  for (Id part : is_struct ? definition.operands : definition.operands.first(1)) {
    const TypeFacts inner = module.facts(part);  // A forward pointer has no facts yet. It is plain.
    facts.holds_handle |= inner.holds_handle;
    facts.holds_foreign |= inner.holds_foreign;
    facts.storage_only |= inner.storage_only;
    scalars += inner.scalars;
  }
  const uint32_t count = element_count(module, type);
  if (!is_struct) scalars *= count != 0 ? count : TypeFacts::many;
  facts.scalars = static_cast<uint32_t>(std::clamp<uint64_t>(scalars, 1, TypeFacts::many));
  if (definition.op == Op::TypeVector) {
    const TypeFacts component = module.facts(definition.operands[0]);
    facts.holds_foreign |= component.components != 1 || count < 2 || count > max_components;
    if (facts.holds_foreign) return facts;
    facts.scalar = component.scalar;
    facts.bits = component.bits;
    facts.components = static_cast<uint8_t>(count);
  }
  return facts;
}

TypeFacts compute_facts(const Module& module, Id type) {
  switch (module[type].op) {
    case Op::TypeVoid:
    case Op::TypeFunction: return {};
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat: return scalar_facts(module, module[type]);
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeStruct: return composite_facts(module, type);
    case Op::TypePointer:
      return {.holds_handle = module[type].as<StorageClass>(0) != StorageClass::PhysicalStorageBuffer};
    case Op::TypeImage:
    case Op::TypeSampler:
    case Op::TypeSampledImage:
    case Op::TypeAccelerationStructureKHR: return {.holds_handle = true};
    default: return {.holds_foreign = true};
  }
}

}  // namespace

void Module::describe_type(Id type) { facts_[type] = compute_facts(*this, type); }

Id numeric_type(Module& module, Scalar scalar, uint32_t bits, uint32_t components) {
  if (components > 1)
    return module.intern(Op::TypeVector, Id::none, {numeric_type(module, scalar, bits)}, {components});
  if (scalar == Scalar::boolean) return module.intern(Op::TypeBool, Id::none);
  if (scalar == Scalar::real) return module.intern(Op::TypeFloat, Id::none, {}, {bits});
  return module.intern(Op::TypeInt, Id::none, {}, {bits, scalar == Scalar::signed_int ? 1u : 0u});
}

Id pointer_type(Module& module, StorageClass storage, Id pointee) {
  return module.intern(Op::TypePointer, Id::none, {pointee}, {static_cast<uint32_t>(storage)});
}

uint32_t element_count(const Module& module, Id type) {
  const Instruction& definition = module[type];
  switch (definition.op) {
    case Op::TypeVector:
    case Op::TypeMatrix: return definition.literals[0];
    case Op::TypeArray: return constant_index(module, definition.operands[1]).value_or(0);
    case Op::TypeStruct: return definition.operands.size();
    default: return 0;
  }
}

Id element_type(const Module& module, Id type, uint32_t index) {
  return module[type].operands[module[type].op == Op::TypeStruct ? index : 0];
}

Id without_arrays(const Module& module, Id type) {
  while (module[type].op == Op::TypeArray || module[type].op == Op::TypeRuntimeArray)
    type = module[type].operands[0];
  return type;
}

bool has_decoration_within(const Module& module, Id variable, Decoration kind) {
  const Id type = without_arrays(module, pointee_type(module, variable));
  return module.is_decorated(variable, kind) ||
         std::ranges::count(module.decorations(type), kind, &AppliedDecoration::kind) != 0;
}

}  // namespace baker::ir
