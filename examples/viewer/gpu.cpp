#include "gpu.hpp"

#include <stdexcept>
#include <string>
#include <vector>

namespace viewer {
namespace {

struct Choice {
  VkPhysicalDevice device;
  uint32_t family;
};

Choice choose_device(VkInstance instance, VkSurfaceKHR surface) {
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "listing devices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "listing devices");
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3) continue;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (uint32_t family = 0; family < count; ++family) {
      VkBool32 presents = surface == VK_NULL_HANDLE;
      if (!presents) vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
      if (presents && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) return {device, family};
    }
  }
  throw std::runtime_error("there is no Vulkan 1.3 device to draw with");
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result < 0) throw std::runtime_error(action + (" failed with VkResult " + std::to_string(result)));
}

Owned<VkInstance> create_instance(std::span<const char* const> extensions) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance), "starting Vulkan");
  return {instance, [](VkInstance each) { vkDestroyInstance(each, nullptr); }};
}

Gpu::Gpu(VkInstance instance, VkSurfaceKHR surface) {
  const Choice choice = choose_device(instance, surface);
  physical_ = choice.device;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = choice.family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  // For this target, `discard` becomes a demotion or a termination.
  const VkPhysicalDeviceVulkan13Features features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .shaderDemoteToHelperInvocation = VK_TRUE,
      .shaderTerminateInvocation = VK_TRUE,
      .dynamicRendering = VK_TRUE};
  const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = surface == VK_NULL_HANDLE ? 0u : 1u,
                                .ppEnabledExtensionNames = &swapchain};
  VkDevice opened = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &opened), "opening the device");
  device_ = {opened, [](VkDevice each) { vkDestroyDevice(each, nullptr); }};
  vkGetDeviceQueue(opened, choice.family, 0, &queue_);

  pool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = choice.family});
  const VkCommandBufferAllocateInfo request{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = pool_.get(),
                                            .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(opened, &request, &commands_), "allocating commands");
}

Owned<VkDeviceMemory> Gpu::allocate(const VkMemoryRequirements& needs,
                                    VkMemoryPropertyFlags properties) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const bool is_allowed = (needs.memoryTypeBits >> type & 1) != 0;
    if (!is_allowed || (memory.memoryTypes[type].propertyFlags & properties) != properties) continue;
    return make(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = needs.size,
                 .memoryTypeIndex = type});
  }
  throw std::runtime_error("the device has no suitable memory");
}

void Gpu::submit(const std::function<void(VkCommandBuffer)>& record) const {
  check(vkResetCommandPool(device(), pool_.get(), 0), "resetting commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin), "beginning commands");
  record(commands_);
  check(vkEndCommandBuffer(commands_), "ending commands");
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &work, VK_NULL_HANDLE), "submitting commands");
  check(vkQueueWaitIdle(queue_), "running commands");
}

void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace viewer
