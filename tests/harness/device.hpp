// A Vulkan device of a chosen driver, and the lifetime of what is made on it. Failures throw.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace baker::test {

void check(VkResult result, const char* action);

struct Device {
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
};

/// Opens the driver's first device with every core feature that it has, for the rest of the process.
/// With no driver, it opens the first GPU. `extension_features` is a chain of feature structures for
/// `extensions`.
Device open_device(std::optional<VkDriverId> driver, std::span<const char* const> extensions = {},
                   void* extension_features = nullptr);

/// Destroys the objects made through it, last first.
class Objects {
 public:
  explicit Objects(const Device& device) : device_(device.handle) {}
  ~Objects();
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  /// For example `make(vkCreateBuffer, vkDestroyBuffer, {.sType = ...})`.
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    check(create(device_, &info, nullptr, &handle), "making a Vulkan object");
    destroyers_.push_back([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, std::span<const uint32_t> module);
  std::vector<VkDescriptorSetLayout> set_layouts(
      std::span<const std::vector<VkDescriptorSetLayoutBinding>> sets);
  VkPipelineLayout pipeline_layout(std::span<const VkDescriptorSetLayout> sets, uint32_t push_bytes = 0);
  VkPipeline compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout,
                              VkPipelineCreateFlags flags = 0);

  /// What differs between our graphics pipelines. All draw opaque triangle lists without culling.
  struct GraphicsState {
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    std::vector<VkVertexInputAttributeDescription> attributes;  ///< All in binding 0.
    uint32_t vertex_stride = 0;
    std::vector<VkFormat> color_formats;
    VkFormat depth_format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent = {1, 1};
  };
  VkPipeline graphics_pipeline(const GraphicsState& state, VkPipelineLayout layout,
                               VkPipelineCreateFlags flags = 0);

 private:
  VkPipeline keep(VkPipeline pipeline);

  VkDevice device_;
  std::vector<std::function<void()>> destroyers_;
};

/// Vulkan's counts are 32 bits wide.
template <class Range>
uint32_t count_of(const Range& range) {
  return static_cast<uint32_t>(range.size());
}

}  // namespace baker::test
