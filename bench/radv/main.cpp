// radv-statistics [--lavapipe] MODULE...
//
// Compiles versions of one shader with RADV, Mesa's driver for AMD's GPUs, which needs no GPU for that.
// Prints a line of JSON for each: the driver's statistics, and the CPU time of building the pipeline. All
// versions get the layout of the first. With --lavapipe, it prints only the time, and of that driver.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <stdexcept>

#include "bench/radv/interface.hpp"
#include "support/files.hpp"
#include "tests/harness/device.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::bench {
namespace {

using test::check;
using test::Device;
using test::Objects;

constexpr int timed_builds = 3;
constexpr uint32_t push_constant_bytes = 256;

Device open_radv() {
  ::setenv("RADV_FORCE_FAMILY", "navi21", 0);
  ::setenv("RADV_DEBUG", "nocache", 0);
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  const char* extensions[] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
  return test::open_device(VK_DRIVER_ID_MESA_RADV, extensions, &feature);
}

VkPipeline build(Objects& objects, const Interface& interface, std::span<const uint32_t> module,
                 VkPipelineCreateFlags flags) {
  const VkPipelineLayout layout =
      objects.pipeline_layout(objects.set_layouts(interface.sets), push_constant_bytes);
  const VkPipelineShaderStageCreateInfo stage = objects.stage(interface.stage, module);
  if (interface.stage == VK_SHADER_STAGE_COMPUTE_BIT) return objects.compute_pipeline(stage, layout, flags);

  const VkShaderStageFlagBits other = interface.stage == VK_SHADER_STAGE_VERTEX_BIT
                                          ? VK_SHADER_STAGE_FRAGMENT_BIT
                                          : VK_SHADER_STAGE_VERTEX_BIT;
  return objects.graphics_pipeline({.stages = {stage, objects.stage(other, interface.partner)},
                                    .attributes = interface.attributes,
                                    .vertex_stride = 512,
                                    .color_formats = interface.color_formats,
                                    .depth_format = VK_FORMAT_D32_SFLOAT},
                                   layout, flags);
}

/// Calls one of the extension's functions that count, then list.
template <class Item, class Query>
std::vector<Item> list(const Device& device, const char* function, const Query& query, VkStructureType type) {
  const auto call = reinterpret_cast<VkResult (*)(VkDevice, const Query*, uint32_t*, Item*)>(
      vkGetDeviceProcAddr(device.handle, function));
  uint32_t count = 0;
  check(call(device.handle, &query, &count, nullptr), function);
  std::vector<Item> items(count, {type});
  check(call(device.handle, &query, &count, items.data()), function);
  return items;
}

/// As members of a JSON object.
std::string statistics_of(const Device& device, const Interface& interface,
                          std::span<const uint32_t> module) {
  Objects objects(device);
  const VkPipeline pipeline =
      build(objects, interface, module, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
  const auto executables = list<VkPipelineExecutablePropertiesKHR>(
      device, "vkGetPipelineExecutablePropertiesKHR",
      VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline},
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
  const auto ours =
      std::ranges::find_if(executables, [&](const auto& one) { return one.stages & interface.stage; });
  if (ours == executables.end()) throw std::runtime_error("the driver has no code for this stage");

  const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                               pipeline, static_cast<uint32_t>(ours - executables.begin())};
  std::string members;
  for (const auto& statistic :
       list<VkPipelineExecutableStatisticKHR>(device, "vkGetPipelineExecutableStatisticsKHR", executable,
                                              VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
    members += fmt::format("\"{}\": {}, ", statistic.name, statistic.value.u64);
  }
  return members;
}

double build_milliseconds(const Device& device, const Interface& interface,
                          std::span<const uint32_t> module) {
  Objects objects(device);
  const std::clock_t start = std::clock();
  build(objects, interface, module, 0);
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void measure(std::span<char*> paths) {
  const bool is_lavapipe = !paths.empty() && std::string_view(paths[0]) == "--lavapipe";
  std::vector<std::vector<uint32_t>> modules;
  for (const char* path : paths.subspan(is_lavapipe ? 1 : 0)) {
    const Result<std::string> bytes = read_file(path);
    if (!bytes) throw std::runtime_error(bytes.error().message);
    modules.push_back(test::words_of(*bytes));
  }
  if (modules.empty()) throw std::runtime_error("usage: radv-statistics [--lavapipe] MODULE...");
  const Interface interface = interface_of(modules.front());
  ::setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  const Device device = is_lavapipe ? test::open_device(VK_DRIVER_ID_MESA_LLVMPIPE) : open_radv();

  // The versions take turns, so that a busy moment does not fall on one of them alone.
  std::vector<double> fastest(modules.size(), std::numeric_limits<double>::max());
  for (int round = 0; round < timed_builds; ++round) {
    for (size_t index = 0; index < modules.size(); ++index) {
      fastest[index] = std::min(fastest[index], build_milliseconds(device, interface, modules[index]));
    }
  }
  for (size_t index = 0; index < modules.size(); ++index) {
    const std::string statistics = is_lavapipe ? "" : statistics_of(device, interface, modules[index]);
    fmt::print("{{{}\"Build ms\": {}}}\n", statistics, fastest[index]);
  }
}

}  // namespace
}  // namespace baker::bench

int main(int count, char** arguments) {
  try {
    baker::bench::measure({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
