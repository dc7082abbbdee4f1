#include "canvas.hpp"

#include <cstring>

#include "pipeline.hpp"

namespace viewer {

Canvas::Canvas(const Gpu& gpu, VkExtent2D extent) : gpu_(gpu), extent_(extent) {
  image_ = gpu.make(vkCreateImage, vkDestroyImage,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .imageType = VK_IMAGE_TYPE_2D,
                     .format = format,
                     .extent = {extent.width, extent.height, 1},
                     .mipLevels = 1,
                     .arrayLayers = 1,
                     .samples = VK_SAMPLE_COUNT_1_BIT,
                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu.device(), image(), &needs);
  memory_ = gpu.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(gpu.device(), image(), memory_.get(), 0), "binding an image's memory");
  view_ = gpu.make(vkCreateImageView, vkDestroyImageView,
                   {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                    .image = image(),
                    .viewType = VK_IMAGE_VIEW_TYPE_2D,
                    .format = format,
                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
}

void Canvas::draw(const Pipeline* pipeline, float seconds) const {
  const VkRenderingAttachmentInfo target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view_.get(),
                                         .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                         .clearValue = {.color = {.float32 = {0, 0, 0, 1}}}};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {.extent = extent_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &target};
  gpu_.submit([&](VkCommandBuffer commands) {
    transition(commands, image(), VK_IMAGE_LAYOUT_UNDEFINED, target.imageLayout);
    vkCmdBeginRendering(commands, &rendering);
    if (pipeline != nullptr) pipeline->draw(commands, extent_, seconds);
    vkCmdEndRendering(commands);
    transition(commands, image(), target.imageLayout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  });
}

std::vector<uint8_t> Canvas::read() const {
  std::vector<uint8_t> pixels(size_t{4} * extent_.width * extent_.height);
  const Owned<VkBuffer> buffer = gpu_.make(vkCreateBuffer, vkDestroyBuffer,
                                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                            .size = pixels.size(),
                                            .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu_.device(), buffer.get(), &needs);
  const Owned<VkDeviceMemory> memory =
      gpu_.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(gpu_.device(), buffer.get(), memory.get(), 0), "binding a buffer's memory");

  gpu_.submit([&](VkCommandBuffer commands) {
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {extent_.width, extent_.height, 1}};
    vkCmdCopyImageToBuffer(commands, image(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer.get(), 1, &all);
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                         0, nullptr, 0, nullptr);
  });
  void* mapped = nullptr;
  check(vkMapMemory(gpu_.device(), memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "mapping a buffer");
  std::memcpy(pixels.data(), mapped, pixels.size());
  return pixels;
}

}  // namespace viewer
