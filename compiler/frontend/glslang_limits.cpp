#include "compiler/frontend/glslang_limits.hpp"

#include <glslang/Public/ResourceLimits.h>

#include <map>
#include <sstream>

namespace baker {
namespace {

/// Where glslc departs from glslang.
constexpr std::pair<const char*, int32_t> glslc_limits[] = {
    {"MaxAtomicCounterBufferSize", 32},
    {"MaxComputeUniformComponents", 512},
    {"MaxDrawBuffers", 8},
    {"MaxFragmentAtomicCounterBuffers", 0},
    {"MaxFragmentUniformComponents", 1024},
    {"MaxFragmentUniformVectors", 256},
    {"MaxGeometryUniformComponents", 512},
    {"MaxGeometryVaryingComponents", 60},
    {"MaxLights", 8},
    {"MaxTextureCoords", 8},
    {"MaxTextureImageUnits", 16},
    {"MaxTextureUnits", 2},
    {"MaxVaryingFloats", 60},
    {"MaxVaryingVectors", 15},
    {"MaxVertexAttribs", 16},
    {"MaxVertexTextureImageUnits", 16},
    {"MaxVertexUniformVectors", 256},
};

}  // namespace

TBuiltInResource glslang_limits(std::span<const ResourceLimit> changes) {
  std::string text;
  for (const auto& [name, value] : glslc_limits) text += fmt::format("{} {}\n", name, value);
  for (const auto& [name, value] : changes) text += fmt::format("{} {}\n", name, value);
  TBuiltInResource limits = *GetDefaultResources();
  DecodeResourceLimits(&limits, text.data());
  return limits;
}

std::vector<ResourceLimit> usual_limits() {
  const std::map<std::string, int32_t> changed(std::begin(glslc_limits), std::end(glslc_limits));
  std::vector<ResourceLimit> limits;
  std::istringstream defaults(GetDefaultTBuiltInResourceString());
  for (ResourceLimit limit; defaults >> limit.name >> limit.value;) {
    if (changed.contains(limit.name)) limit.value = changed.at(limit.name);
    // The rest are the switches of GLSL ES 1.00, which has no SPIR-V.
    if (limit.name.starts_with('M')) limits.push_back(limit);
  }
  return limits;
}

}  // namespace baker
