// Just enough of a renderer to run real shaders: on lavapipe, or with BAKER_TEST_GPU set, on a GPU. Each call
// finishes its work before it returns, and images stay in the general layout, so there is nothing to
// synchronize. Failures throw.
#pragma once

#include <cstddef>
#include <optional>

#include "tests/harness/compute.hpp"
#include "tests/harness/device.hpp"

namespace baker::test {

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* mapped = nullptr;
};

struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkExtent2D extent{};
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t layers = 1;  ///< Or the slices of a 3D image.
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;
};

struct Slot {
  uint32_t set = 0;
  uint32_t binding = 0;
};

struct Binding {
  Slot slot;
  VkDescriptorType type{};
  Buffer buffer;
  Image image;
  uint32_t element = 0;  ///< Of an array of descriptors, whose elements are listed in order.
  VkFilter filter = VK_FILTER_LINEAR;
};
using Bindings = std::vector<Binding>;

Binding uniform_buffer(Slot slot, const Buffer& buffer);
Binding storage_buffer(Slot slot, const Buffer& buffer);
Binding storage_image(Slot slot, const Image& image);
/// Filtered. A colour image repeats; a depth image is clamped, and compared for shadows.
Binding texture(Slot slot, const Image& image);

struct Shader {
  std::span<const uint32_t> module;
  Constants constants;
  const char* entry = "main";
};

struct Draw {
  Shader vertex;
  Shader fragment;
  Bindings bindings;
  uint32_t vertex_count = 3;
  uint32_t instance_count = 1;
  Buffer vertices;
  uint32_t attribute_count = 0;  ///< A vertex is this many vec4, at locations from 0.
  std::optional<Image> color;
  std::optional<Image> depth;
  std::vector<Image> more_colors;
  std::vector<VkVertexInputAttributeDescription> attributes;  ///< If they are not all vec4.
  std::span<const uint32_t> push_constants;
};

/// Owns what is made through it. All objects of this class share one device.
class Gpu {
 public:
  Gpu();

  Buffer buffer(std::span<const std::byte> content);
  /// RGBA in 32-bit floats. It is black without `texels`.
  Image color_image(VkExtent2D extent, std::span<const float> texels = {});
  /// Filled with the far plane's depth, 1.
  Image depth_image(VkExtent2D extent);
  /// `shape` has no handles. A texel is four words in RGBA of 32-bit floats, and one in any other format.
  Image image(Image shape, std::span<const std::byte> texels);
  std::vector<float> read(const Image& image);

  void dispatch(const Shader& shader, const Bindings& bindings, VkExtent2D groups,
                std::span<const uint32_t> push_constants = {});
  void draw(const Draw& draw);

 private:
  struct Descriptors {
    VkPipelineLayout layout;
    std::vector<VkDescriptorSet> sets;

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point,
              std::span<const uint32_t> push_constants) const;
  };

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);
  VkSampler make_sampler(const Binding& binding);
  Descriptors describe(const Bindings& bindings, std::span<const uint32_t> push_constants);
  void submit(const std::function<void(VkCommandBuffer)>& record);

  Device device_;
  Objects objects_;
};

}  // namespace baker::test
