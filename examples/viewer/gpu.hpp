// A Vulkan 1.3 device with one queue. Each submission is waited for, so an object can be destroyed at any
// time between two. An engine would keep a replaced pipeline until its frames in flight have ended.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <memory>
#include <span>
#include <type_traits>

namespace viewer {

/// Throws unless `result` is a success.
void check(VkResult result, const char* action);

/// Handles are pointers, on 64-bit systems.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

Owned<VkInstance> create_instance(std::span<const char* const> extensions = {});

class Gpu {
 public:
  /// Takes the first device that can draw, and present to `surface` if there is one.
  explicit Gpu(VkInstance instance, VkSurfaceKHR surface = VK_NULL_HANDLE);

  VkPhysicalDevice physical() const { return physical_; }
  VkDevice device() const { return device_.get(); }
  VkQueue queue() const { return queue_; }

  /// For example `make(vkCreateBuffer, vkDestroyBuffer, {.sType = ...})`.
  template <class Info, class Handle>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                     const Info& info) const {
    Handle handle{};
    check(create(device(), &info, nullptr, &handle), "making a Vulkan object");
    return own(handle, destroy);
  }

  template <class Handle>
  Owned<Handle> own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {handle, [owner = device(), destroy](Handle each) { destroy(owner, each, nullptr); }};
  }

  Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const;
  void submit(const std::function<void(VkCommandBuffer)>& record) const;

 private:
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  Owned<VkDevice> device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

/// A full barrier for a colour image.
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

}  // namespace viewer
