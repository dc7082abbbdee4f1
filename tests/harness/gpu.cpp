#include "tests/harness/gpu.hpp"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace baker::test {
namespace {

constexpr VkFormat color_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr uint32_t attribute_bytes = 4 * sizeof(float);

const Device& shared_device() {
  static const Device device = [] {
    ::setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    if (std::getenv("BAKER_TEST_GPU") != nullptr) return open_device(std::nullopt);
    ::setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 0);  // Loading the other drivers only takes time.
    // conda-forge's lavapipe crashes if it cannot create a file there, as after `su`.
    ::setenv("XDG_RUNTIME_DIR", std::filesystem::temp_directory_path().c_str(), 1);
    return open_device(VK_DRIVER_ID_MESA_LLVMPIPE);
  }();
  return device;
}

bool is_depth(const Image& image) { return image.format == depth_format; }

VkImageAspectFlags aspect_of(const Image& image) {
  return is_depth(image) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

size_t area_of(VkExtent2D extent) { return size_t{extent.width} * extent.height; }

bool is_volume(const Image& image) { return image.type == VK_IMAGE_VIEW_TYPE_3D; }

VkBufferImageCopy all_of(const Image& image) {
  return {.imageSubresource = {aspect_of(image), 0, 0, is_volume(image) ? 1 : image.layers},
          .imageExtent = {image.extent.width, image.extent.height, is_volume(image) ? image.layers : 1}};
}

VkRenderingAttachmentInfo attachment(const std::optional<Image>& image) {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = image ? image->view : VK_NULL_HANDLE,
          .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
          .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

/// A pipeline stage, with the constants that it points to.
class SpecializedStage {
 public:
  SpecializedStage(Objects& objects, VkShaderStageFlagBits kind, const Shader& shader)
      : stage_(objects.stage(kind, shader.module)) {
    for (const auto& [id, bits] : shader.constants) {
      entries_.push_back({id, count_of(values_) * uint32_t{sizeof bits}, sizeof bits});
      values_.push_back(bits);
    }
    constants_ = {count_of(entries_), entries_.data(), std::span(values_).size_bytes(), values_.data()};
    stage_.pSpecializationInfo = &constants_;
    stage_.pName = shader.entry;
  }
  SpecializedStage(const SpecializedStage&) = delete;

  const VkPipelineShaderStageCreateInfo& info() const { return stage_; }

 private:
  VkPipelineShaderStageCreateInfo stage_;
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<uint32_t> values_;
  VkSpecializationInfo constants_;
};

}  // namespace

Binding uniform_buffer(Slot slot, const Buffer& buffer) {
  return {.slot = slot, .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .buffer = buffer};
}

Binding storage_buffer(Slot slot, const Buffer& buffer) {
  return {.slot = slot, .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .buffer = buffer};
}

Binding storage_image(Slot slot, const Image& image) {
  return {.slot = slot, .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = image};
}

Binding texture(Slot slot, const Image& image) {
  return {.slot = slot, .type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .image = image};
}

Gpu::Gpu() : device_(shared_device()), objects_(device_) {}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device_.physical, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 ||
        (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
      continue;
    return objects_.make(vkAllocateMemory, vkFreeMemory,
                         {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                          .allocationSize = needs.size,
                          .memoryTypeIndex = type});
  }
  throw std::runtime_error("the device has no suitable memory");
}

Buffer Gpu::buffer(std::span<const std::byte> content) {
  constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  Buffer made{
      objects_.make(vkCreateBuffer, vkDestroyBuffer,
                    {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = content.size(), .usage = usage})};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_.handle, made.handle, &needs);
  const VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device_.handle, made.handle, memory, 0), "binding a buffer's memory");
  check(vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped), "mapping a buffer");
  std::memcpy(made.mapped, content.data(), content.size());
  return made;
}

Image Gpu::color_image(VkExtent2D extent, std::span<const float> texels) {
  const std::vector<float> black(4 * area_of(extent));
  return image({.extent = extent, .format = color_format}, std::as_bytes(texels.empty() ? black : texels));
}

Image Gpu::depth_image(VkExtent2D extent) {
  const std::vector<float> far(area_of(extent), 1);
  return image({.extent = extent, .format = depth_format}, std::as_bytes(std::span(far)));
}

Image Gpu::image(Image shape, std::span<const std::byte> texels) {
  Image image = shape;
  const VkBufferImageCopy region = all_of(image);
  const bool is_cube = image.type == VK_IMAGE_VIEW_TYPE_CUBE || image.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  VkImageUsageFlags usage =
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  usage |= is_depth(image) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                           : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
  image.handle =
      objects_.make(vkCreateImage, vkDestroyImage,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .flags = is_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                     .imageType = is_volume(image) ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                     .format = image.format,
                     .extent = region.imageExtent,
                     .mipLevels = 1,
                     .arrayLayers = region.imageSubresource.layerCount,
                     .samples = VK_SAMPLE_COUNT_1_BIT,
                     .usage = usage});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_.handle, image.handle, &needs);
  check(vkBindImageMemory(device_.handle, image.handle, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
                          0),
        "binding an image's memory");
  const VkImageSubresourceRange whole{aspect_of(image), 0, 1, 0, region.imageSubresource.layerCount};
  image.view = objects_.make(vkCreateImageView, vkDestroyImageView,
                             {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                              .image = image.handle,
                              .viewType = image.type,
                              .format = image.format,
                              .subresourceRange = whole});

  const Buffer staging = buffer(texels);
  submit([&](VkCommandBuffer commands) {
    const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .image = image.handle,
                                          .subresourceRange = whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &to_general);
    vkCmdCopyBufferToImage(commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  });
  return image;
}

std::vector<float> Gpu::read(const Image& image) {
  std::vector<float> texels(area_of(image.extent) * image.layers * (image.format == color_format ? 4 : 1));
  const Buffer staging = buffer(std::as_bytes(std::span(texels)));
  submit([&](VkCommandBuffer commands) {
    const VkBufferImageCopy region = all_of(image);
    vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, staging.handle, 1, &region);
  });
  std::memcpy(texels.data(), staging.mapped, std::span(texels).size_bytes());
  return texels;
}

VkSampler Gpu::make_sampler(const Binding& binding) {
  const Image& image = binding.image;
  const VkSamplerAddressMode edges =
      is_depth(image) ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
  return objects_.make(vkCreateSampler, vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = binding.filter,
                        .minFilter = binding.filter,
                        .addressModeU = edges,
                        .addressModeV = edges,
                        .addressModeW = edges,
                        .compareEnable = is_depth(image),
                        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL});
}

void Gpu::Descriptors::bind(VkCommandBuffer commands, VkPipelineBindPoint point,
                            std::span<const uint32_t> push_constants) const {
  if (!sets.empty())
    vkCmdBindDescriptorSets(commands, point, layout, 0, count_of(sets), sets.data(), 0, nullptr);
  if (!push_constants.empty())
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 4 * count_of(push_constants),
                       push_constants.data());
}

Gpu::Descriptors Gpu::describe(const Bindings& bindings, std::span<const uint32_t> push_constants) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Binding& binding : bindings) {
    if (binding.slot.set >= sets.size()) sets.resize(binding.slot.set + 1);
    if (binding.element == 0)
      sets[binding.slot.set].push_back({binding.slot.binding, binding.type, 0, VK_SHADER_STAGE_ALL});
    ++sets[binding.slot.set].back().descriptorCount;
    sizes.push_back({binding.type, 1});
  }
  const std::vector<VkDescriptorSetLayout> set_layouts = objects_.set_layouts(sets);
  const VkPipelineLayout layout = objects_.pipeline_layout(set_layouts, 4 * count_of(push_constants));
  if (sets.empty()) return {layout};
  const VkDescriptorPool pool = objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                              {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = count_of(sets),
                                               .poolSizeCount = count_of(sizes),
                                               .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo request{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                            count_of(sets), set_layouts.data()};
  Descriptors descriptors{layout, std::vector<VkDescriptorSet>(sets.size())};
  check(vkAllocateDescriptorSets(device_.handle, &request, descriptors.sets.data()),
        "allocating descriptors");

  for (const Binding& binding : bindings) {
    const bool sampled = binding.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ||
                         binding.type == VK_DESCRIPTOR_TYPE_SAMPLER;
    const VkDescriptorImageInfo image{sampled ? make_sampler(binding) : VK_NULL_HANDLE, binding.image.view,
                                      VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo range{binding.buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = descriptors.sets[binding.slot.set],
                                     .dstBinding = binding.slot.binding,
                                     .dstArrayElement = binding.element,
                                     .descriptorCount = 1,
                                     .descriptorType = binding.type,
                                     .pImageInfo = &image,
                                     .pBufferInfo = &range};
    vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  }
  return descriptors;
}

void Gpu::dispatch(const Shader& shader, const Bindings& bindings, VkExtent2D groups,
                   std::span<const uint32_t> push_constants) {
  const Descriptors descriptors = describe(bindings, push_constants);
  const SpecializedStage stage(objects_, VK_SHADER_STAGE_COMPUTE_BIT, shader);
  const VkPipeline pipeline = objects_.compute_pipeline(stage.info(), descriptors.layout);
  submit([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    descriptors.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, push_constants);
    vkCmdDispatch(commands, groups.width, groups.height, 1);
  });
}

void Gpu::draw(const Draw& draw) {
  const Descriptors descriptors = describe(draw.bindings, draw.push_constants);
  const SpecializedStage vertex(objects_, VK_SHADER_STAGE_VERTEX_BIT, draw.vertex);
  const SpecializedStage fragment(objects_, VK_SHADER_STAGE_FRAGMENT_BIT, draw.fragment);
  Objects::GraphicsState state{.stages = {vertex.info(), fragment.info()},
                               .vertex_stride = draw.attribute_count * attribute_bytes,
                               .depth_format = draw.depth ? depth_format : VK_FORMAT_UNDEFINED,
                               .extent = (draw.color ? draw.color : draw.depth)->extent};
  std::vector<VkRenderingAttachmentInfo> colors;
  if (draw.color) colors.push_back(attachment(draw.color));
  for (const Image& each : draw.more_colors) colors.push_back(attachment(each));
  state.color_formats.assign(colors.size(), color_format);
  state.attributes = draw.attributes;
  for (uint32_t location = 0; draw.attributes.empty() && location < draw.attribute_count; ++location) {
    state.attributes.push_back({location, 0, VK_FORMAT_R32G32B32A32_SFLOAT, location * attribute_bytes});
  }
  const VkPipeline pipeline = objects_.graphics_pipeline(state, descriptors.layout);

  const VkRenderingAttachmentInfo depth = attachment(draw.depth);
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {.extent = state.extent},
                                  .layerCount = 1,
                                  .colorAttachmentCount = count_of(state.color_formats),
                                  .pColorAttachments = colors.data(),
                                  .pDepthAttachment = draw.depth ? &depth : nullptr};
  submit([&](VkCommandBuffer commands) {
    const VkDeviceSize start = 0;
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    descriptors.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw.push_constants);
    if (draw.attribute_count > 0) vkCmdBindVertexBuffers(commands, 0, 1, &draw.vertices.handle, &start);
    vkCmdDraw(commands, draw.vertex_count, draw.instance_count, 0, 0);
    vkCmdEndRendering(commands);
  });
}

void Gpu::submit(const std::function<void(VkCommandBuffer)>& record) {
  Objects transient(device_);
  const VkCommandBufferAllocateInfo request{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = transient.make(vkCreateCommandPool, vkDestroyCommandPool,
                                    {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device_.handle, &request, &commands), "allocating commands");

  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "beginning commands");
  record(commands);
  const VkMemoryBarrier publish{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &publish, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands), "ending commands");

  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device_.handle, 0, 0, &queue);
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE), "submitting commands");
  check(vkQueueWaitIdle(queue), "running commands");
}

}  // namespace baker::test
