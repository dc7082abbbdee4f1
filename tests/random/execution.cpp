#include "tests/random/execution.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <spirv/unified1/spirv.hpp11>

#include "tests/harness/gpu.hpp"
#include "tests/harness/spirv.hpp"

namespace baker::test {
namespace {

using Words = std::vector<uint32_t>;
using spv::Op;

constexpr size_t header_words = 5;
constexpr size_t id_bound_word = 3;

void append(Words& module, Op op, const Words& operands) {
  module.push_back((count_of(operands) + 1) << 16 | static_cast<uint32_t>(op));
  module.insert(module.end(), operands.begin(), operands.end());
}

/// Lavapipe computes values in inactive invocations too, so a derivative that was wrongly moved into a branch
/// would still be right. This replaces the result of each derivative and implicit-LOD sample with its sum
/// over the active invocations up to this one, which such a move changes. It does the same to `roundEven`,
/// which the programs use only in operands of those.
Words expose_active_invocations(std::span<const uint32_t> module) {
  Words changed(module.begin(), module.begin() + header_words);
  append(changed, Op::OpCapability, {static_cast<uint32_t>(spv::Capability::GroupNonUniformArithmetic)});
  uint32_t scope = 0;
  for (size_t at = header_words; at < module.size(); at += module[at] >> 16) {
    const auto op = static_cast<Op>(module[at] & 0xffff);
    const std::span<const uint32_t> rest = module.subspan(at + 1, (module[at] >> 16) - 1);
    Words operands(rest.begin(), rest.end());
    const bool must_stay = op == Op::OpImageSampleImplicitLod ||
                           (op >= Op::OpDPdx && op <= Op::OpFwidthCoarse) ||
                           (op == Op::OpExtInst && rest[3] == GLSLstd450RoundEven);
    if (must_stay) operands[1] = changed[id_bound_word]++;
    append(changed, op, operands);
    if (must_stay) {
      append(
          changed, Op::OpGroupNonUniformFAdd,
          {rest[0], rest[1], scope, static_cast<uint32_t>(spv::GroupOperation::InclusiveScan), operands[1]});
    } else if (op == Op::OpTypeInt && rest[1] == 32 && scope == 0) {
      scope = changed[id_bound_word]++;
      append(changed, Op::OpConstant, {rest[0], scope, static_cast<uint32_t>(spv::Scope::Subgroup)});
    }
  }
  return changed;
}

/// The triangle covers the program's 4 by 2 pixels without being clipped, so none of them is a helper
/// invocation.
void draw(Gpu& gpu, const Shader& fragment, const Bindings& bindings) {
  static const Words vertex = compile_glsl(R"(#version 450
    void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 1 : -1, gl_VertexIndex == 2 ? 1 : -1, 0, 1); })",
                                           Stage::vert);
  gpu.draw(
      {.vertex = {vertex}, .fragment = fragment, .bindings = bindings, .color = gpu.color_image({8, 8})});
}

Binding table(Gpu& gpu) {
  std::vector<float> texels(size_t{4} * 4 * 4);
  for (size_t index = 0; index < texels.size(); ++index) texels[index] = static_cast<float>(index * 7 % 61);
  Binding binding = texture({0, 4}, gpu.color_image({4, 4}, texels));
  binding.filter = VK_FILTER_NEAREST;
  return binding;
}

}  // namespace

Words execute(const RandomProgram& program, std::span<const uint32_t> module, const Constants& constants) {
  const Features& features = program.features;
  Gpu gpu;
  const Buffer buffer = gpu.buffer(std::as_bytes(std::span(program.input)));
  Bindings bindings = {storage_buffer({0, 0}, buffer), storage_buffer({0, 1}, buffer)};
  std::optional<Image> canvas;
  if (features.images) {
    canvas = gpu.image({.extent = {4, program.invocations}, .format = VK_FORMAT_R32_UINT},
                       std::as_bytes(std::span(program.input).last(size_t{4} * program.invocations)));
    bindings.insert(bindings.end(), {storage_image({0, 2}, *canvas), storage_image({0, 3}, *canvas)});
  }
  if (features.images || features.derivatives) bindings.push_back(table(gpu));

  if (program.stage() == Stage::frag) {
    draw(gpu, {expose_active_invocations(module), constants}, bindings);
  } else {
    gpu.dispatch({module, constants}, bindings, {1, 1});
  }
  const auto* words = static_cast<const uint32_t*>(buffer.mapped);
  Words result(words, words + program.input.size());
  if (canvas) {
    for (const float texel : gpu.read(*canvas)) result.push_back(std::bit_cast<uint32_t>(texel));
  }
  return result;
}

}  // namespace baker::test
