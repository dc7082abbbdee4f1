#include "window.hpp"

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace viewer {
namespace {

constexpr double minimized_frame_seconds = 0.1;

[[noreturn]] void throw_glfw_error() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw std::runtime_error(std::string("cannot open a window: ") + (reason ? reason : "no reason is given"));
}

Owned<GLFWwindow*> open_window(VkExtent2D extent) {
  if (!glfwInit()) throw_glfw_error();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* window = glfwCreateWindow(extent.width, extent.height, "Shader Baker", nullptr, nullptr);
  if (window == nullptr) throw_glfw_error();
  return {window, [](GLFWwindow*) { glfwTerminate(); }};
}

std::span<const char* const> window_extensions() {
  uint32_t count = 0;
  const char** names = glfwGetRequiredInstanceExtensions(&count);
  if (names == nullptr) throw_glfw_error();
  return {names, count};
}

Owned<VkSurfaceKHR> create_surface(VkInstance instance, GLFWwindow* window) {
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  check(glfwCreateWindowSurface(instance, window, nullptr, &surface), "making a surface");
  return {surface, [instance](VkSurfaceKHR each) { vkDestroySurfaceKHR(instance, each, nullptr); }};
}

/// One that is not sRGB, so that the window shows the same values as a PNG.
VkSurfaceFormatKHR choose_format(VkPhysicalDevice device, VkSurfaceKHR surface) {
  uint32_t count = 0;
  check(vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, &count, nullptr), "listing formats");
  std::vector<VkSurfaceFormatKHR> formats(count);
  check(vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, &count, formats.data()), "listing formats");
  for (const VkSurfaceFormatKHR& each : formats) {
    if (each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM) return each;
  }
  return formats.at(0);
}

void copy(VkCommandBuffer commands, const Canvas& canvas, VkImage target) {
  const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkOffset3D end{static_cast<int>(canvas.extent().width), static_cast<int>(canvas.extent().height), 1};
  const VkImageBlit all{color, {{}, end}, color, {{}, end}};
  transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  // A blit, since the order of the channels may differ.
  vkCmdBlitImage(commands, canvas.image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target,
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &all, VK_FILTER_NEAREST);
  transition(commands, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

}  // namespace

Window::Window(VkExtent2D extent)
    : window_(open_window(extent)),
      instance_(create_instance(window_extensions())),
      surface_(create_surface(instance_.get(), window_.get())),
      gpu_(instance_.get(), surface_.get()),
      acquired_(gpu_.make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {}

Window::~Window() { vkDeviceWaitIdle(gpu_.device()); }

bool Window::is_open() {
  glfwPollEvents();
  return !glfwWindowShouldClose(window_.get()) && glfwGetKey(window_.get(), GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

void Window::create_swapchain(VkExtent2D wanted) {
  check(vkDeviceWaitIdle(gpu_.device()), "waiting for the device");
  VkSurfaceCapabilitiesKHR limits;
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical(), surface_.get(), &limits),
        "asking about the surface");
  const VkExtent2D extent{
      std::clamp(wanted.width, limits.minImageExtent.width, limits.maxImageExtent.width),
      std::clamp(wanted.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
  const VkSurfaceFormatKHR format = choose_format(gpu_.physical(), surface_.get());
  swapchain_ = gpu_.make(vkCreateSwapchainKHR, vkDestroySwapchainKHR,
                         {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                          .surface = surface_.get(),
                          .minImageCount = limits.minImageCount,
                          .imageFormat = format.format,
                          .imageColorSpace = format.colorSpace,
                          .imageExtent = extent,
                          .imageArrayLayers = 1,
                          .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                          .preTransform = limits.currentTransform,
                          .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                          .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                          .clipped = VK_TRUE,
                          .oldSwapchain = swapchain_.get()});
  uint32_t count = 0;
  check(vkGetSwapchainImagesKHR(gpu_.device(), swapchain_.get(), &count, nullptr), "listing images");
  images_.resize(count);
  check(vkGetSwapchainImagesKHR(gpu_.device(), swapchain_.get(), &count, images_.data()), "listing images");
  size_ = wanted;
  canvas_.emplace(gpu_, extent);
}

void Window::show(const Pipeline* pipeline, float seconds) {
  int width = 0, height = 0;
  glfwGetFramebufferSize(window_.get(), &width, &height);
  if (width == 0 || height == 0) return glfwWaitEventsTimeout(minimized_frame_seconds);
  const VkExtent2D size{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
  if (!canvas_ || size.width != size_.width || size.height != size_.height) create_swapchain(size);
  canvas_->draw(pipeline, seconds);

  VkSwapchainKHR swapchain = swapchain_.get();
  VkFence acquired = acquired_.get();
  uint32_t index = 0;
  VkResult result =
      vkAcquireNextImageKHR(gpu_.device(), swapchain, UINT64_MAX, VK_NULL_HANDLE, acquired, &index);
  if (result >= VK_SUCCESS) {
    check(vkWaitForFences(gpu_.device(), 1, &acquired, VK_TRUE, UINT64_MAX), "waiting for an image");
    check(vkResetFences(gpu_.device(), 1, &acquired), "resetting a fence");
    gpu_.submit([&](VkCommandBuffer commands) { copy(commands, *canvas_, images_[index]); });
    const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .swapchainCount = 1,
                                   .pSwapchains = &swapchain,
                                   .pImageIndices = &index};
    result = vkQueuePresentKHR(gpu_.queue(), &present);
  }
  if (result == VK_ERROR_OUT_OF_DATE_KHR) return canvas_.reset();
  check(result, "presenting");
}

}  // namespace viewer
