// The formats of other graphics APIs, and their versions. config/ checks a manifest against them, and
// compiler/translate/ writes them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "support/artifact.hpp"

namespace baker {

inline constexpr const char* msl_format = "msl";
inline constexpr const char* essl_format = "essl";
inline constexpr const char* glsl_format = "glsl";
inline constexpr const char* hlsl_format = "hlsl";

struct FormatVersions {
  std::string_view format;
  std::string_view title;  ///< A version follows it in a message.
  std::span<const std::string_view> versions;
  std::string_view default_version;
};

inline constexpr std::string_view msl_versions[] = {"1.2", "2.0", "2.1", "2.2", "2.3",
                                                    "2.4", "3.0", "3.1", "3.2"};
inline constexpr std::string_view essl_versions[] = {"300", "310", "320"};
inline constexpr std::string_view glsl_versions[] = {"330", "400", "410", "420", "430", "440", "450", "460"};
inline constexpr std::string_view shader_models[] = {"5.0", "5.1", "6.0", "6.1", "6.2", "6.3",
                                                     "6.4", "6.5", "6.6", "6.7", "6.8", "6.9"};

inline constexpr FormatVersions format_versions[] = {
    {msl_format, "Metal", msl_versions, "2.3"},
    {essl_format, "GLSL ES", essl_versions, "300"},
    {glsl_format, "GLSL", glsl_versions, "450"},
    {hlsl_format, "shader model", shader_models, "5.0"},
    {dxil_format, "shader model", std::span(shader_models).subspan(2), "6.0"},
};

/// Null for a format that has no versions, such as SPIR-V.
constexpr const FormatVersions* versions_of(std::string_view format) {
  const FormatVersions* found = std::ranges::find(format_versions, format, &FormatVersions::format);
  return found != std::end(format_versions) ? found : nullptr;
}

/// Its digits as one number: 23 for "2.3", and 310 for "310".
constexpr uint32_t version_number(std::string_view version) {
  uint32_t number = 0;
  for (const char letter : version) {
    if (letter >= '0' && letter <= '9') number = number * 10 + static_cast<uint32_t>(letter - '0');
  }
  return number;
}

}  // namespace baker
