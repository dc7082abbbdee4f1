// A pipeline that covers the screen, laid out as its shaders' reflection says.
#pragma once

#include <baker/client.h>

#include <optional>

#include "gpu.hpp"

namespace viewer {

/// The fragment shader may have the push constants `float time` and `vec2 resolution`. Any others are zero.
struct PushConstants {
  uint32_t size = 0;
  std::optional<uint32_t> time_offset;
  std::optional<uint32_t> resolution_offset;
};

class Pipeline {
 public:
  /// Throws if a shader needs what the viewer cannot give, such as a texture.
  Pipeline(const Gpu& gpu, const BakerShader& vertex, const BakerShader& fragment);

  void draw(VkCommandBuffer commands, VkExtent2D extent, float seconds) const;

 private:
  PushConstants constants_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkPipeline> pipeline_;
};

}  // namespace viewer
