// What a pipeline needs around one shader.
#pragma once

#include <vulkan/vulkan.h>

#include <span>
#include <vector>

namespace baker::bench {

struct Interface {
  VkShaderStageFlagBits stage{};
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkFormat> color_formats;
  /// The other stage of a graphics pipeline. It feeds every input, or reads every output, with a value of its
  /// own, so that the driver can remove nothing when it links the two.
  std::vector<uint32_t> partner;
};

/// For a vertex, fragment or compute module. Throws for any other.
Interface interface_of(std::span<const uint32_t> module);

}  // namespace baker::bench
