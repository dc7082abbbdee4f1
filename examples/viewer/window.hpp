// A GLFW window, with a device that can present to it.
#pragma once

#include <optional>
#include <vector>

#include "canvas.hpp"

struct GLFWwindow;

namespace viewer {

class Window {
 public:
  explicit Window(VkExtent2D extent);
  ~Window();

  const Gpu& gpu() const { return gpu_; }

  /// Handles input. False once the user has closed it.
  bool is_open();
  void show(const Pipeline* pipeline, float seconds);

 private:
  void create_swapchain(VkExtent2D wanted);

  Owned<GLFWwindow*> window_;
  Owned<VkInstance> instance_;
  Owned<VkSurfaceKHR> surface_;
  Gpu gpu_;
  Owned<VkFence> acquired_;
  Owned<VkSwapchainKHR> swapchain_;
  std::vector<VkImage> images_;
  VkExtent2D size_{};             ///< Of the window, when the swapchain was made.
  std::optional<Canvas> canvas_;  ///< Empty when the swapchain must be made anew.
};

}  // namespace viewer
