#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace baker {

enum class ApplePlatform : uint8_t { macos, ios };
enum class ClipDepth : uint8_t { minus_one_to_one, zero_to_one };
enum class GlPushConstants : uint8_t { uniforms, buffer };
enum class GlUniformNames : uint8_t { source, per_stage };

// Each list is in the order of its enumeration.
inline constexpr std::string_view apple_platform_names[] = {"macos", "ios"};
inline constexpr std::string_view clip_depth_names[] = {"minus_one_to_one", "zero_to_one"};
inline constexpr std::string_view gl_push_constants_names[] = {"uniforms", "buffer"};
inline constexpr std::string_view gl_uniform_names_names[] = {"source", "per_stage"};

/// How SPIR-V becomes another API's language. docs/backends.md explains each field.
struct TranslateOptions {
  std::string version;  ///< One of those in support/format_versions.hpp, or empty for the format's default.
  ApplePlatform platform = ApplePlatform::macos;
  bool flip_y = false;

  std::vector<std::string> set_slots;  ///< For each descriptor set, the slot of its binding 0.
  std::vector<std::string> slots;      ///< As "NAME=SLOT".
  std::optional<uint32_t> push_constant_slot;

  ClipDepth gl_clip_depth = ClipDepth::minus_one_to_one;
  GlPushConstants gl_push_constants = GlPushConstants::uniforms;
  GlUniformNames gl_uniform_names = GlUniformNames::source;
  std::vector<std::string> gl_extensions;

  bool d3d_storage_as_uav = false;
  bool d3d_pad_varyings = true;

  bool operator==(const TranslateOptions&) const = default;
};

}  // namespace baker
