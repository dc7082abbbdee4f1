#include "bench/radv/interface.hpp"

#include <fmt/core.h>

#include <map>
#include <spirv_cross.hpp>
#include <stdexcept>

#include "tests/harness/spirv.hpp"

namespace baker::bench {
namespace {

using spirv_cross::Compiler;
using spirv_cross::SPIRType;
using Resources = spirv_cross::SmallVector<spirv_cross::Resource>;

constexpr uint32_t unsized_array_length = 64;

/// What one location holds.
struct Slot {
  const char* prefix;  ///< Of GLSL's name for a vector of it.
  VkFormat format;
  uint32_t width;
};
using Slots = std::map<uint32_t, Slot>;

uint32_t element_count(const SPIRType& type) {
  uint32_t count = 1;
  for (size_t level = 0; level < type.array.size(); ++level) {
    count *=
        type.array_size_literal[level] && type.array[level] > 0 ? type.array[level] : unsized_array_length;
  }
  return count;
}

void add_slots(const Compiler& reflection, const SPIRType& type, uint32_t& location, Slots& slots) {
  for (uint32_t left = element_count(type) * type.columns; left > 0; --left) {
    if (type.basetype == SPIRType::Struct) {
      for (uint32_t member : type.member_types)
        add_slots(reflection, reflection.get_type(member), location, slots);
    } else if (type.basetype == SPIRType::Int) {
      slots[location++] = {"i", VK_FORMAT_R32G32B32A32_SINT, type.vecsize};
    } else if (type.basetype == SPIRType::UInt) {
      slots[location++] = {"u", VK_FORMAT_R32G32B32A32_UINT, type.vecsize};
    } else {
      slots[location++] = {"", VK_FORMAT_R32G32B32A32_SFLOAT, type.vecsize};
    }
  }
}

Slots slots_of(const Compiler& reflection, const Resources& variables) {
  Slots slots;
  for (const spirv_cross::Resource& variable : variables) {
    uint32_t location = reflection.get_decoration(variable.id, spv::DecorationLocation);
    add_slots(reflection, reflection.get_type(variable.type_id), location, slots);
  }
  return slots;
}

std::vector<uint32_t> vertex_shader_for(const Slots& inputs) {
  std::string declarations, body = "gl_Position = vec4(gl_VertexIndex);";
  for (const auto& [location, slot] : inputs) {
    declarations += fmt::format("layout(location = {0}) out {1}vec4 v{0};\n", location, slot.prefix);
    body +=
        fmt::format("v{0} = {1}vec4(ivec4(1, 2, 3, 4) + {0} * 4 + gl_VertexIndex);", location, slot.prefix);
  }
  return test::compile_glsl(fmt::format("#version 450\n{}void main() {{ {} }}", declarations, body),
                            Stage::vert);
}

std::vector<uint32_t> fragment_shader_for(const Slots& outputs) {
  std::string declarations = "layout(location = 0) out vec4 color;\n", body = "color = vec4(1);";
  for (const auto& [location, slot] : outputs) {
    declarations += fmt::format("layout(location = {0}) flat in {1}vec4 v{0};\n", location, slot.prefix);
    const std::string_view components = std::string_view("xyzw").substr(0, slot.width);
    body += fmt::format("color.{1} *= v{0}.{1};", location, components);
  }
  return test::compile_glsl(fmt::format("#version 450\n{}void main() {{ {} }}", declarations, body),
                            Stage::frag);
}

void add_descriptors(const Compiler& reflection, const Resources& resources, VkDescriptorType kind,
                     Interface& interface) {
  for (const spirv_cross::Resource& resource : resources) {
    const SPIRType& type = reflection.get_type(resource.type_id);
    VkDescriptorSetLayoutBinding slot{reflection.get_decoration(resource.id, spv::DecorationBinding), kind,
                                      element_count(type), VK_SHADER_STAGE_ALL};
    if (type.image.dim == spv::DimBuffer) {
      slot.descriptorType = kind == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    }
    const size_t set = reflection.get_decoration(resource.id, spv::DecorationDescriptorSet);
    interface.sets.resize(std::max(interface.sets.size(), set + 1));
    // Several variables may be views of one binding.
    std::erase_if(interface.sets[set], [&](const auto& other) { return other.binding == slot.binding; });
    interface.sets[set].push_back(slot);
  }
}

}  // namespace

Interface interface_of(std::span<const uint32_t> module) {
  const Compiler reflection(module.data(), module.size());
  const spirv_cross::ShaderResources used =
      reflection.get_shader_resources(reflection.get_active_interface_variables());
  if (!used.subpass_inputs.empty() || !used.acceleration_structures.empty()) {
    throw std::runtime_error("input attachments and acceleration structures are not measured");
  }
  Interface interface;
  add_descriptors(reflection, used.uniform_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, interface);
  add_descriptors(reflection, used.storage_buffers, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, interface);
  add_descriptors(reflection, used.sampled_images, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, interface);
  add_descriptors(reflection, used.separate_images, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, interface);
  add_descriptors(reflection, used.separate_samplers, VK_DESCRIPTOR_TYPE_SAMPLER, interface);
  add_descriptors(reflection, used.storage_images, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, interface);

  const Slots inputs = slots_of(reflection, used.stage_inputs);
  const Slots outputs = slots_of(reflection, used.stage_outputs);
  switch (reflection.get_execution_model()) {
    case spv::ExecutionModelGLCompute: interface.stage = VK_SHADER_STAGE_COMPUTE_BIT; break;
    case spv::ExecutionModelVertex:
      interface.stage = VK_SHADER_STAGE_VERTEX_BIT;
      for (const auto& [location, slot] : inputs)
        interface.attributes.push_back({location, 0, slot.format, 16 * location});
      interface.color_formats = {VK_FORMAT_R32G32B32A32_SFLOAT};
      interface.partner = fragment_shader_for(outputs);
      break;
    case spv::ExecutionModelFragment:
      interface.stage = VK_SHADER_STAGE_FRAGMENT_BIT;
      for (const auto& [location, slot] : outputs) {
        interface.color_formats.resize(location + 1, VK_FORMAT_UNDEFINED);
        interface.color_formats.back() = slot.format;
      }
      interface.partner = vertex_shader_for(inputs);
      break;
    default: throw std::runtime_error("only vertex, fragment and compute shaders are measured");
  }
  return interface;
}

}  // namespace baker::bench
