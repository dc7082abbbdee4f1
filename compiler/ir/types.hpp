#pragma once

#include "compiler/ir/module.hpp"

namespace baker::ir {

/// A scalar type, or with `components` above 1 a vector of it. `bits` is ignored for booleans.
Id numeric_type(Module& module, Scalar scalar, uint32_t bits, uint32_t components = 1);
inline Id bool_type(Module& module, uint32_t components = 1) {
  return numeric_type(module, Scalar::boolean, 1, components);
}
Id pointer_type(Module& module, StorageClass storage, Id pointee);

/// Of a pointer value.
inline Id pointee_type(const Module& module, Id pointer) {
  const Instruction& type = module[module[pointer].type];
  return type.op == Op::TypePointer ? type.operands[0] : Id::none;
}
inline StorageClass storage_of(const Module& module, Id pointer) {
  return module[module[pointer].type].as<StorageClass>(0);
}

/// Of a vector, matrix, array or struct. Zero for other types, and when the length is not a plain constant.
uint32_t element_count(const Module& module, Id type);
Id element_type(const Module& module, Id type, uint32_t index);
/// What is left of a type under all its levels of array.
Id without_arrays(const Module& module, Id type);

/// Whether the variable, or a member of it, has the decoration.
bool has_decoration_within(const Module& module, Id variable, Decoration kind);

}  // namespace baker::ir
