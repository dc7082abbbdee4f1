// The parts of a DXIL container. These functions throw `Malformed`.
#pragma once

#include "compiler/reflect/llvm_bitcode.hpp"

namespace baker::dxil {

/// `name` has four letters. The result is empty if there is no such part.
std::string_view part_of(std::string_view container, std::string_view name);

/// The module with the names and the layouts of the resources or, if that was stripped, the shader's own.
std::string_view bitcode_to_reflect(std::string_view container);

std::string pdb_name_in(std::string_view container);

struct LibraryFunction {
  std::string mangled_name;
  std::string name;
  uint32_t shader_kind = 0;
  std::vector<std::pair<uint32_t, uint32_t>> resources;  ///< The class and the id of each that it uses.
};

/// From the runtime data, which only a library has.
std::vector<LibraryFunction> functions_in(std::string_view container);

}  // namespace baker::dxil
