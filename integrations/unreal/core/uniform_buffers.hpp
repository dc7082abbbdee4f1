// Declares the engine's uniform buffers, such as `View`, in plain HLSL. The engine generates declarations
// too, but for its own preprocessor, and nothing public says that another compiler can read them.
#pragma once

#include <cstdint>

#include "generated_includes.hpp"

namespace baker::unreal {

struct UniformMember {
  std::string name;
  std::string type;  ///< As HLSL spells it. Empty for a nested struct.
  bool is_resource = false;
  uint32_t elements = 0;                 ///< Zero unless it is an array.
  std::vector<UniformMember> members{};  ///< Of a nested struct.
};

struct UniformBuffer {
  std::string name;  ///< Of the variable in a shader.
  std::vector<UniformMember> members;
};

/// The buffers whose name is followed by a dot in one of `sources`, as an include for each and
/// /Engine/Generated/GeneratedUniformBuffers.ush for all. A member can be read as `View.Time` and as
/// `View_Time`. The offsets are not the engine's.
Includes uniform_buffer_includes(const std::vector<UniformBuffer>& buffers,
                                 const std::vector<std::string>& sources);

}  // namespace baker::unreal
