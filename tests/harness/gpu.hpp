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

/// RGBA in 32-bit floats, or a depth of one such float.
struct Image {
  VkImage handle = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkExtent2D extent{};
  VkFormat format = VK_FORMAT_UNDEFINED;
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
};

/// Owns what is made through it. All objects of this class share one device.
class Gpu {
 public:
  Gpu();

  Buffer buffer(std::span<const std::byte> content);
  /// Black without `texels`.
  Image color_image(VkExtent2D extent, std::span<const float> texels = {});
  /// Filled with the far plane's depth, 1.
  Image depth_image(VkExtent2D extent);
  std::vector<float> read(const Image& image);

  void dispatch(const Shader& shader, const Bindings& bindings, VkExtent2D groups);
  void draw(const Draw& draw);

 private:
  struct Descriptors {
    VkPipelineLayout layout;
    std::vector<VkDescriptorSet> sets;

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
  };

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);
  Image make_image(VkExtent2D extent, VkFormat format, std::span<const float> texels);
  VkSampler make_sampler(const Image& image);
  Descriptors describe(const Bindings& bindings);
  void submit(const std::function<void(VkCommandBuffer)>& record);

  Device device_;
  Objects objects_;
};

}  // namespace baker::test
