// Describes types for a `Reflection`. Structs go into one list and refer to each other by position,
// since a buffer reference can lead back to its own struct.
#pragma once

#include "compiler/ir/decoration_value.hpp"
#include "compiler/reflect/reflection.hpp"
#include "compiler/spirv/declared_names.hpp"

namespace baker::ir {

/// As GLSL spells scalars, vectors and matrices; otherwise "struct", "pointer" or "opaque".
std::string type_name(const Module& module, Id type);

class TypeTable {
 public:
  TypeTable(Module& module, const DeclaredNames& names) : module_(module), names_(names) {}

  /// A global variable, under its own name or else its block's.
  Reflection::Field variable(Id variable);
  /// Describes the structs that fields have named so far, and those that they lead to. Returns how many the
  /// list now holds.
  size_t complete();
  std::vector<Reflection::Struct> structs() && { return std::move(structs_); }

  /// Up to the end of the last member, with no padding after it. Empty for a struct without offsets.
  std::optional<uint32_t> size_of_struct(Id type);

 private:
  Reflection::Field field(Id type, Id owner, uint32_t member);
  Reflection::Dimension dimension(Id array);
  uint32_t position_of(Id structure);
  uint32_t size_of_member(Id structure, uint32_t member);
  uint32_t size_of_unnested(Id structure, uint32_t member);

  Module& module_;
  const DeclaredNames& names_;
  std::vector<Id> listed_;
  std::vector<Reflection::Struct> structs_;  ///< Of the first of `listed_`.
};

}  // namespace baker::ir
