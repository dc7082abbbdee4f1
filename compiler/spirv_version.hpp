// Which version of SPIR-V a compile makes, and by whose rules it is validated.
#pragma once

#include <algorithm>

#include "compiler/options.hpp"

namespace baker {

/// The N of SPIR-V 1.N: that of `spirv_version`, or else the latest that the target always accepts.
inline uint32_t spirv_minor_of(const CompileOptions& options) {
  constexpr uint32_t of_target[] = {0, 3, 5, 6, 6, 0, 0};  // In the order of Target.
  static_assert(std::size(of_target) == std::size(target_names));
  return options.front.spirv_minor.value_or(of_target[static_cast<size_t>(options.target)]);
}

/// The first version of Vulkan that accepts SPIR-V 1.`minor` without an extension.
constexpr Target first_vulkan_with(uint32_t minor) {
  return minor == 0   ? Target::vulkan1_0
         : minor <= 3 ? Target::vulkan1_1
         : minor <= 5 ? Target::vulkan1_2
                      : Target::vulkan1_3;
}

/// An extension such as VK_KHR_spirv_1_4 lets a device accept a version that its own rules refuse, so such a
/// module is validated for the first Vulkan that has that version. OpenGL has no later rules, so there the
/// result is empty, which means SPIR-V's universal rules.
inline std::optional<Target> validation_target(const CompileOptions& options) {
  const uint32_t minor = options.front.spirv_minor.value_or(0);
  if (options.target == Target::opengl4_5 && minor != 0) return std::nullopt;
  return std::max(options.target, first_vulkan_with(minor));
}

}  // namespace baker
