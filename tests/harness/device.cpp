#include "tests/harness/device.hpp"

#include <stdexcept>
#include <string>

namespace baker::test {
namespace {

VkPhysicalDevice find_physical_device(std::optional<VkDriverId> driver) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  static VkInstance instance = VK_NULL_HANDLE;
  if (instance == VK_NULL_HANDLE) check(vkCreateInstance(&info, nullptr, &instance), "starting Vulkan");

  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "counting devices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "listing devices");
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceDriverProperties found{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &found};
    vkGetPhysicalDeviceProperties2(device, &properties);
    if (driver ? found.driverID == driver : properties.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
      return device;
  }
  if (!driver) throw std::runtime_error("Vulkan finds no GPU");
  throw std::runtime_error("the Vulkan driver is missing; Debian has it in mesa-vulkan-drivers");
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS) throw std::runtime_error(action + (" gave VkResult " + std::to_string(result)));
}

Device open_device(std::optional<VkDriverId> driver, std::span<const char* const> extensions,
                   void* extension_features) {
  Device device{.physical = find_physical_device(driver)};
  VkPhysicalDeviceVulkan13Features core13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          extension_features};
  VkPhysicalDeviceVulkan12Features core12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &core13};
  VkPhysicalDeviceVulkan11Features core11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &core12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &core11};
  vkGetPhysicalDeviceFeatures2(device.physical, &features);
  // Games run without the bounds checks, and those would hide an access that is out of range.
  features.features.robustBufferAccess = VK_FALSE;
  core13.robustImageAccess = VK_FALSE;

  // In Mesa's and NVIDIA's drivers the first queue family does everything.
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(extensions),
                                .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(device.physical, &info, nullptr, &device.handle), "opening the device");
  return device;
}

Objects::~Objects() {
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
}

VkPipelineShaderStageCreateInfo Objects::stage(VkShaderStageFlagBits kind, std::span<const uint32_t> module) {
  const VkShaderModule loaded = make(vkCreateShaderModule, vkDestroyShaderModule,
                                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = module.size_bytes(),
                                      .pCode = module.data()});
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = loaded,
          .pName = "main"};
}

std::vector<VkDescriptorSetLayout> Objects::set_layouts(
    std::span<const std::vector<VkDescriptorSetLayoutBinding>> sets) {
  std::vector<VkDescriptorSetLayout> layouts;
  for (const std::vector<VkDescriptorSetLayoutBinding>& bindings : sets) {
    layouts.push_back(make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = count_of(bindings),
                            .pBindings = bindings.data()}));
  }
  return layouts;
}

VkPipelineLayout Objects::pipeline_layout(std::span<const VkDescriptorSetLayout> sets, uint32_t push_bytes) {
  const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_ALL, .size = push_bytes};
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
               .setLayoutCount = count_of(sets),
               .pSetLayouts = sets.data(),
               .pushConstantRangeCount = push_bytes > 0 ? 1u : 0u,
               .pPushConstantRanges = &push});
}

VkPipeline Objects::compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout,
                                     VkPipelineCreateFlags flags) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = stage,
                                         .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "building a pipeline");
  return keep(pipeline);
}

VkPipeline Objects::graphics_pipeline(const GraphicsState& state, VkPipelineLayout layout,
                                      VkPipelineCreateFlags flags) {
  const VkVertexInputBindingDescription vertices{.stride = state.vertex_stride};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = state.attributes.empty() ? 0u : 1u,
      .pVertexBindingDescriptions = &vertices,
      .vertexAttributeDescriptionCount = count_of(state.attributes),
      .pVertexAttributeDescriptions = state.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{.width = static_cast<float>(state.extent.width),
                            .height = static_cast<float>(state.extent.height),
                            .maxDepth = 1};
  const VkRect2D scissor{.extent = state.extent};
  const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                               .viewportCount = 1,
                                               .pViewports = &viewport,
                                               .scissorCount = 1,
                                               .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_LESS};
  const std::vector<VkPipelineColorBlendAttachmentState> opaque(state.color_formats.size(),
                                                                {.colorWriteMask = 0xf});
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = count_of(opaque),
      .pAttachments = opaque.data()};
  const VkPipelineRenderingCreateInfo targets{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                              .colorAttachmentCount = count_of(state.color_formats),
                                              .pColorAttachmentFormats = state.color_formats.data(),
                                              .depthAttachmentFormat = state.depth_format};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &targets,
                                          .flags = flags,
                                          .stageCount = count_of(state.stages),
                                          .pStages = state.stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "building a pipeline");
  return keep(pipeline);
}

VkPipeline Objects::keep(VkPipeline pipeline) {
  destroyers_.push_back([=, this] { vkDestroyPipeline(device_, pipeline, nullptr); });
  return pipeline;
}

}  // namespace baker::test

// Lavapipe leaks a little when it is loaded, and its LLVM for each shader. LeakSanitizer calls this by name.
extern "C" const char* __lsan_default_suppressions() { return "leak:libvulkan_lvp\nleak:libLLVM"; }

// Up to GCC 13, LeakSanitizer may misjudge the size of a driver's thread-local storage, and crash at exit.
extern "C" const char* __asan_default_options() { return "intercept_tls_get_addr=0"; }
