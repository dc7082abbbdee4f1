// Seeded inputs for any pipeline, made from its reflection, so that each API can run it on the same data.
#pragma once

#include <map>
#include <stdexcept>

#include "compiler/reflect/reflection.hpp"

namespace baker::test {

using Words = std::vector<uint32_t>;

struct BakedStage {
  std::string code;
  Reflection reflection;
};

/// A compute shader, or a vertex shader and a fragment shader.
using Pipeline = std::vector<BakedStage>;

/// Thrown for a pipeline that needs something which these tests cannot supply, such as a multisampled image.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr uint32_t picture_size = 48;
inline constexpr uint32_t texture_size = 8;
inline constexpr uint32_t vertex_count = 48;
inline constexpr uint32_t instance_count = 2;
inline constexpr uint32_t max_attributes = 16;
inline constexpr uint32_t workgroup_count = 2;  ///< In x.
inline constexpr float background = -7;

/// Such as "uvec3" or "mat4x2".
struct TypeShape {
  explicit TypeShape(const std::string& type);

  char scalar = 'f';  ///< 'f', 'i' or 'u'.
  uint32_t rows = 1;
  uint32_t columns = 1;
};

uint32_t element_count(const Reflection::Field& field);

/// The contents of one descriptor binding.
struct Input {
  Reflection::Descriptor descriptor;
  std::vector<Words> elements;  ///< A buffer's words or an image's texels, for each element of its array.

  bool is_written() const { return descriptor.field.type.starts_with("storage_"); }
  bool is_depth() const { return descriptor.image && descriptor.image->depth; }
  bool is_rgba8() const { return descriptor.image && descriptor.image->format == "Rgba8"; }
  uint32_t layers() const;
  /// Separate samplers differ in their filters, so that a wrong pair shows.
  bool is_linear() const { return descriptor.field.type != "sampler" || descriptor.binding % 2 == 0; }
};

using SetBinding = std::pair<uint32_t, uint32_t>;

struct Workload {
  Workload(const Pipeline& pipeline, uint64_t seed);

  std::map<SetBinding, Input> inputs;
  Words push_constants;
  std::map<uint32_t, char> attributes;  ///< The scalar type at each location.
  Words vertices;                       ///< Each has `max_attributes` vectors of four.
  uint32_t color_targets = 0;
};

/// Each colour target, and then each element of each input that can be written.
using Results = std::vector<Words>;

/// The stages are SPIR-V or HLSL. glslc turns HLSL back into SPIR-V.
Results run_on_vulkan(const Pipeline& pipeline, const Workload& workload);
/// The stages are GLSL or GLSL ES. It throws the driver's log if they do not compile and link.
Results run_on_opengl(const Pipeline& pipeline, const Workload& workload);

}  // namespace baker::test
