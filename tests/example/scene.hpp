// What the example's shaders draw: a few objects on a floor, as the bytes of their buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace baker::test {

using Bytes = std::vector<std::byte>;

inline constexpr uint32_t picture_width = 384;
inline constexpr uint32_t picture_height = 216;
inline constexpr uint32_t texture_size = 64;
inline constexpr uint32_t vertex_attributes = 6;

struct SceneObject {
  /// The axis values that show this object at its best, such as "SHADING=cloth WIND=1".
  std::string look;
  Bytes vertices;
  uint32_t vertex_count = 0;
  Bytes material;
  Bytes placement;
};

struct Scene {
  Bytes frame;
  Bytes skeleton;
  Bytes instances;
  uint32_t instance_count = 0;
  std::vector<float> color_texels;
  std::vector<float> normal_texels;
  std::vector<SceneObject> objects;
};

Scene make_scene();

}  // namespace baker::test
