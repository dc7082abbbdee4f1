// The image that a frame is drawn into, before it goes to a window or a file.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu.hpp"

namespace viewer {

class Pipeline;

class Canvas {
 public:
  static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

  Canvas(const Gpu& gpu, VkExtent2D extent);

  VkImage image() const { return image_.get(); }
  VkExtent2D extent() const { return extent_; }

  /// Black without a pipeline. Leaves the image ready to be copied from.
  void draw(const Pipeline* pipeline, float seconds) const;
  /// RGBA, from the top row down.
  std::vector<uint8_t> read() const;

 private:
  const Gpu& gpu_;
  VkExtent2D extent_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
};

}  // namespace viewer
