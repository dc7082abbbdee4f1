#include <algorithm>
#include <cstring>
#include <regex>

#include "compiler/backend.hpp"
#include "compiler/frontend/external_arguments.hpp"
#include "tests/backends/workload.hpp"
#include "tests/harness/gpu.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::test {
namespace {

/// glslc is told to add these to the registers, in the order of `register_kinds`.
constexpr std::string_view register_kinds = "btsu";
constexpr uint32_t registers_of_a_kind = 200;

/// A module, and the input that each of its descriptors stands for. Null stands for the push constants.
struct VulkanStage {
  Words words;
  std::string entry;
  std::vector<std::pair<Reflection::Descriptor, const Input*>> descriptors;
};

VulkanStage from_spirv(const BakedStage& baked, const Workload& workload) {
  VulkanStage stage{words_of(baked.code), baked.reflection.entry};
  for (const Reflection::Descriptor& each : baked.reflection.descriptors) {
    const Input& input = workload.inputs.at({each.set, each.binding});
    stage.descriptors.emplace_back(input.descriptor, &input);
  }
  return stage;
}

/// Varyings get their locations by their order, as they get registers in Direct3D. An engine binds vertex
/// attributes by their semantics.
Words compile_hlsl(const BakedStage& baked) {
  std::string code = baked.code;
  if (const size_t start = code.find("struct SPIRV_Cross_Input");
      baked.reflection.stage == Stage::vert && start != code.npos) {
    const size_t size = code.find("};", start) - start;
    code.replace(start, size,
                 std::regex_replace(code.substr(start, size), std::regex(R"((.*TEXCOORD(\d+);))"),
                                    "[[vk::location($2)]] $1"));
  }
  const Scratch folder;
  folder.write("shader.hlsl", code);
  const auto base = [](char kind) { return std::to_string(register_kinds.find(kind) * registers_of_a_kind); };
  const Stage stage = baked.reflection.stage;
  // From Vulkan 1.2 on, glslang 12 gives raw buffers a decoration that SPIR-V no longer allows.
  std::vector<std::string> command = {"glslc",
                                      "-fshader-stage=" + std::string(name_of(stage)),
                                      "--target-env=vulkan1.1",
                                      "-fhlsl-iomap",
                                      "-fauto-map-locations",
                                      "-ftexture-binding-base",
                                      base('t'),
                                      "-fsampler-binding-base",
                                      base('s'),
                                      "-fuav-binding-base",
                                      base('u'),
                                      "shader.hlsl",
                                      "-o",
                                      "shader.spv"};
  if (const char* dxc =
          std::getenv("BAKER_TEST_HLSL_BY_DXC") != nullptr ? std::getenv("BAKER_DXC") : nullptr) {
    command = {dxc,
               "-spirv",
               "-T",
               std::string(dxc_profile_of(stage)) + "_6_0",
               "-fvk-use-dx-layout",
               "shader.hlsl",
               "-Fo",
               "shader.spv"};
    for (const char kind : register_kinds)
      command.insert(command.end(), {fmt::format("-fvk-{}-shift", kind), base(kind), "all"});
  }
  const Outcome compiled = folder.run(command);
  if (compiled.err.contains("Matrix types can only be parameterized with floating-point types"))
    throw CannotRun(
        "glslang has no matrices of integers, through which HLSL loads a matrix from a raw buffer");
  if (compiled.status != 0) throw std::runtime_error(command[0] + " refuses the HLSL: " + compiled.err);
  return words_of(folder.read("shader.spv"));
}

VulkanStage from_hlsl(const BakedStage& baked, const Workload& workload) {
  VulkanStage stage{compile_hlsl(baked), "main"};
  const Specialization none;
  const Result<Binary> reflected = run_backend(stage.words, {.optimize = Optimize::none, .validate = false},
                                               {&none, 1}, {}, Reflect::yes)[0];
  if (!reflected) throw std::runtime_error(reflected.error().message);
  for (const Reflection::Descriptor& each : reflected->reflection.value().descriptors) {
    const auto& bindings = baked.reflection.native->bindings;
    const auto found = std::ranges::find_if(bindings, [&](const Reflection::NativeBinding& native) {
      return native.space.value_or(0) == each.set &&
             register_kinds.find(native.kind) * registers_of_a_kind + native.slot.value() == each.binding;
    });
    if (found == bindings.end())
      throw std::runtime_error("the reflection lacks the register of " + each.field.name);
    static const Input workgroups{.elements = {{workgroup_count, 1, 1, 0}}};
    stage.descriptors.emplace_back(each, found->set ? &workload.inputs.at({*found->set, *found->binding})
                                         : found->source == "workgroup_count" ? &workgroups
                                                                              : nullptr);
  }
  return stage;
}

VkDescriptorType type_of(const Reflection::Descriptor& descriptor) {
  static const std::map<std::string, VkDescriptorType> types = {
      {"uniform_buffer", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
      {"storage_buffer", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
      {"combined_image_sampler", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
      {"sampled_image", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
      {"storage_image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
      {"sampler", VK_DESCRIPTOR_TYPE_SAMPLER}};
  return types.at(descriptor.field.type);
}

Image shape_of(const Input& input) {
  const Reflection::Image& image = *input.descriptor.image;
  const VkImageViewType cube = image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  const VkImageViewType flat = image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  return {.extent = {texture_size, texture_size},
          .format = input.is_depth()   ? VK_FORMAT_D32_SFLOAT
                    : input.is_rgba8() ? VK_FORMAT_R8G8B8A8_UNORM
                                       : VK_FORMAT_R32G32B32A32_SFLOAT,
          .layers = input.layers(),
          .type = image.dimension == "Cube" ? cube
                  : image.dimension == "3D" ? VK_IMAGE_VIEW_TYPE_3D
                                            : flat};
}

class VulkanRun {
 public:
  VulkanRun(const Pipeline& pipeline, const Workload& workload) : workload_(workload) {
    for (const BakedStage& each : pipeline) {
      stages_.push_back(each.reflection.native ? from_hlsl(each, workload) : from_spirv(each, workload));
      for (const auto& [descriptor, input] : stages_.back().descriptors) bind(descriptor, input);
    }
  }

  Results run() {
    if (stages_.size() == 1) {
      gpu_.dispatch(shader(0), bindings_, {workgroup_count, 1}, workload_.push_constants);
    } else {
      draw();
    }
    for (const auto& [place, input] : workload_.inputs) {
      for (size_t at = 0; input.is_written() && at < input.elements.size(); ++at) {
        const Binding& object = objects_of(&input)[at];
        if (input.descriptor.image) {
          add_result(object.image);
        } else {
          const auto* words = static_cast<const uint32_t*>(object.buffer.mapped);
          results_.emplace_back(words, words + input.elements[at].size());
        }
      }
    }
    return std::move(results_);
  }

 private:
  Shader shader(size_t at) const { return {.module = stages_[at].words, .entry = stages_[at].entry.c_str()}; }

  const Bindings& objects_of(const Input* input) {
    const auto [known, is_new] = objects_.try_emplace(input);
    if (!is_new) return known->second;
    for (const Words& words :
         input != nullptr ? input->elements : std::vector<Words>{workload_.push_constants}) {
      Binding& made = known->second.emplace_back();
      if (input != nullptr && !input->is_linear()) made.filter = VK_FILTER_NEAREST;
      if (input != nullptr && input->descriptor.image) {
        made.image = gpu_.image(shape_of(*input), std::as_bytes(std::span(words)));
      } else if (!words.empty()) {
        made.buffer = gpu_.buffer(std::as_bytes(std::span(words)));
      }
    }
    return known->second;
  }

  void bind(const Reflection::Descriptor& descriptor, const Input* input) {
    const auto [owner, is_new] = owners_.try_emplace({descriptor.set, descriptor.binding}, input);
    if (owner->second != input) throw CannotRun("a register that each stage uses for another resource");
    uint32_t element = 0;
    for (Binding each : is_new ? objects_of(input) : Bindings()) {
      each.slot = {descriptor.set, descriptor.binding};
      each.type = type_of(descriptor);
      each.element = element++;
      bindings_.push_back(each);
    }
  }

  void draw() {
    constexpr VkExtent2D extent{picture_size, picture_size};
    const std::vector<float> cleared(size_t{4} * picture_size * picture_size, background);
    Draw draw{.vertex = shader(0),
              .fragment = shader(1),
              .bindings = bindings_,
              .vertex_count = vertex_count,
              .instance_count = instance_count,
              .vertices = gpu_.buffer(std::as_bytes(std::span(workload_.vertices))),
              .attribute_count = max_attributes,
              .depth = gpu_.depth_image(extent),
              .push_constants = workload_.push_constants};
    for (uint32_t at = 0; at < workload_.color_targets; ++at)
      draw.more_colors.push_back(gpu_.color_image(extent, cleared));
    for (const auto& [location, scalar] : workload_.attributes) {
      const VkFormat integers = scalar == 'i' ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT;
      draw.attributes.push_back(
          {location, 0, scalar == 'f' ? VK_FORMAT_R32G32B32A32_SFLOAT : integers, 16 * location});
    }
    gpu_.draw(draw);
    for (const Image& each : draw.more_colors) add_result(each);
  }

  void add_result(const Image& image) {
    const std::vector<float> texels = gpu_.read(image);
    std::memcpy(results_.emplace_back(texels.size()).data(), texels.data(), 4 * texels.size());
  }

  const Workload& workload_;
  Gpu gpu_;
  std::vector<VulkanStage> stages_;
  std::map<const Input*, Bindings> objects_;
  std::map<SetBinding, const Input*> owners_;
  Bindings bindings_;
  Results results_;
};

}  // namespace

Results run_on_vulkan(const Pipeline& pipeline, const Workload& workload) {
  return VulkanRun(pipeline, workload).run();
}

}  // namespace baker::test
