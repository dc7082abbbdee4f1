// What the translations through SPIRV-Cross have in common.
#pragma once

#include <spirv_glsl.hpp>

#include "compiler/translate/slots.hpp"

namespace baker::cross {

struct Resource {
  spirv_cross::VariableID variable;
  const Descriptor* descriptor = nullptr;
};

/// The variables that the reflection describes, in its order.
struct Interface {
  std::vector<Resource> resources;
  std::optional<spirv_cross::VariableID> push_constants;
  spirv_cross::ShaderResources all;
};

/// Hides the variables that the shader does not use, gives the others their names from the reflection, and
/// sets the options that all formats share.
Interface prepare(spirv_cross::CompilerGLSL& compiler, const Shader& shader);

/// Compiles, and fails where SPIRV-Cross has left an instruction out.
Code compile(spirv_cross::CompilerGLSL& compiler, const Shader& shader);

/// SPIRV-Cross keeps names unique and clear of keywords, so a variable's is known only after compiling.
using BoundVariables = std::vector<std::pair<size_t, spirv_cross::VariableID>>;

/// Calls `translate`, and turns what SPIRV-Cross throws into an error.
Code catching_errors(Shader& shader, Code (*translate)(Shader&));

}  // namespace baker::cross
