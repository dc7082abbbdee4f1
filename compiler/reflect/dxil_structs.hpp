// The layouts of DXIL's buffers, from the types of its module and from `dx.typeAnnotations`.
#pragma once

#include "compiler/reflect/llvm_bitcode.hpp"
#include "compiler/reflect/reflection.hpp"

namespace baker::dxil {

/// GLSL's spelling of a scalar or a vector. `component_type` is DXIL's number for the scalar.
std::string type_name(uint32_t component_type, uint32_t components = 1);

/// Its results are positions in `structs`. They are empty where the annotations were stripped.
class StructTable {
 public:
  explicit StructTable(const LlvmModule& module);

  Reflection::Number add_constant_buffer(uint32_t type, const std::string& name);
  /// As in SPIR-V, it is a struct whose one member is a runtime array.
  Reflection::Number add_structured_buffer(uint32_t type, uint32_t stride);

  std::vector<Reflection::Struct> structs;

 private:
  /// A constant buffer is packed into rows of 16 bytes. In a structured buffer, each scalar is aligned to its
  /// size.
  enum class Packing : bool { rows, scalars };

  struct Added {
    uint32_t position = 0;
    uint32_t alignment = 1;
  };

  std::optional<Added> add(uint32_t type, Packing packing);
  /// Fills in all but the offset. Returns the alignment.
  uint32_t describe(Reflection::Field& field, uint32_t type, const Metadata& annotation, Packing packing);
  uint32_t scalar_bytes(uint32_t type) const;

  const LlvmModule& module_;
  std::map<uint32_t, const Metadata*>
      annotations_;  ///< By type. Each is a size, and then one for each member.
  std::map<std::pair<uint32_t, Packing>, Added> added_;
  uint32_t depth_ = 0;
};

}  // namespace baker::dxil
