#include "tests/optimize/optimized.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "tests/harness/compute.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::test {
namespace {

const std::string prologue = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : enable
)";

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

Optimized::Optimized(Words input, BackendOptions options) : input_(std::move(input)) {
  options.target = Target::vulkan1_2;
  const Result<Binary> binary = run_backend(input_, options, {.validates = true});
  if (!binary) throw std::runtime_error(binary.error().message);
  if (!binary->unoptimized_because.empty()) throw std::runtime_error(binary->unoptimized_because);
  words = binary->words;
  text = disassemble(words);
}

size_t Optimized::count(std::string_view word) const { return std::ranges::count(words_in(text), word); }

bool Optimized::has_before(std::string_view earlier, std::string_view later) const {
  const std::vector<std::string> all = words_in(text);
  const auto second = std::ranges::find(all, later);
  return second != all.end() && std::ranges::find(all, earlier) < second;
}

bool Optimized::computes_the_same() const {
  return std::ranges::all_of(std::initializer_list<uint32_t>{0, 1, 5}, [&](uint32_t step) {
    Words data(64);
    for (uint32_t index = 0; index < data.size(); ++index) data[index] = (index + 1) * step % 7;
    return run_compute(words, data) == run_compute(input_, data);
  });
}

Optimized compute(std::string_view code, const BackendOptions& options) {
  return {compile_glsl(prologue + R"(
    layout(binding = 0) buffer Integers { int data[]; };
    layout(binding = 1) buffer Reals { float real[]; };
  )" + std::string(code)),
          options};
}

Optimized fragment(std::string_view code, const BackendOptions& options) {
  return {compile_glsl(prologue + R"(
    layout(binding = 0) uniform sampler2D image;
    layout(binding = 1) uniform Material { vec4 tint; int mode; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
  )" + std::string(code),
                       Stage::frag),
          options};
}

}  // namespace baker::test
