#include "tests/example/scene.hpp"

#include <functional>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <span>

namespace baker::test {
namespace {

using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float pi = std::numbers::pi_v<float>;
constexpr vec3 up(0, 1, 0);

// These mirror the blocks of the example's shaders.

struct Vertex {
  vec4 position, normal, tangent, uv, joints, weights;
};

struct Light {
  vec3 position;
  float range;
  vec3 color;
  float cos_outer = -1;
  vec3 direction{};
  float cos_inner = 1;
};

struct Frame {
  mat4 view_projection, inverse_view_projection, sun_view_projection;
  vec3 camera_position{0, 2.2f, 6.5f};
  float time = 1.5f;
  vec3 to_sun = glm::normalize(vec3(-0.7f, 0.6f, 0.35f));
  float fog_density = 0.04f;
  vec3 sun_color{3.2f, 2.7f, 2.1f};
  uint32_t light_count = 40;
  glm::uvec2 resolution{picture_width, picture_height};
  vec2 wind{0.3f, 0.1f};
  Light lights[64];
};

struct Material {
  vec4 base_color;
  vec3 emission{};
  float alpha_cutoff = 0.5f;
  vec3 sheen_color{0.9f, 0.6f, 0.9f};
  float normal_scale = 0.5f;
  float metallic = 0;
  float roughness = 0.5f;
  float coat = 1;
  float coat_roughness = 0.15f;
};

struct Joint {
  glm::mat3x4 rows;
  vec4 real, dual;
};

template <class T>
Bytes bytes_of(const std::vector<T>& items) {
  const std::span bytes = std::as_bytes(std::span(items));
  return {bytes.begin(), bytes.end()};
}

mat4 placed_at(vec3 position, float scale = 1) {
  return glm::scale(glm::translate(mat4(1), position), vec3(scale));
}

Frame make_frame() {
  Frame frame{};
  const mat4 y_down = glm::scale(mat4(1), vec3(1, -1, 1));
  const float aspect = float{picture_width} / picture_height;
  frame.view_projection = y_down * glm::perspectiveRH_ZO(0.75f, aspect, 0.5f, 100.f) *
                          glm::lookAt(frame.camera_position, vec3(0, 1.1f, 0), up);
  frame.inverse_view_projection = glm::inverse(frame.view_projection);
  frame.sun_view_projection =
      glm::orthoRH_ZO(-7.f, 7.f, -7.f, 7.f, 1.f, 30.f) * glm::lookAt(15.f * frame.to_sun, vec3(0), up);
  for (uint32_t index = 0; index < frame.light_count; ++index) {
    const auto step = static_cast<float>(index);
    const float radius = 1 + 0.12f * step;
    Light& light = frame.lights[index];
    light = {.position = {radius * std::cos(2.4f * step), 0.45f, radius * std::sin(2.4f * step)},
             .range = 1.6f,
             .color = 0.4f + 0.4f * glm::cos(step + vec3(0, 2, 4))};
    if (index % 3 == 0) light = {light.position + up, 3, 8.f * light.color, 0.85f, -up, 0.95f};
  }
  return frame;
}

/// Four joints, one above the other, each bent a little further than the last.
std::vector<Joint> make_skeleton() {
  std::vector<Joint> joints;
  mat4 pose(1);
  for (float height : {0.f, 0.5f, 1.f, 1.5f}) {
    pose *= glm::rotate(placed_at(height * up), 0.3f * height, glm::normalize(vec3(0, 1, 1))) *
            placed_at(-height * up);
    const glm::quat real = glm::quat_cast(pose);
    const glm::quat dual = 0.5f * glm::quat(0, vec3(pose[3])) * real;
    joints.push_back({glm::mat3x4(glm::transpose(pose)),
                      {real.x, real.y, real.z, real.w},
                      {dual.x, dual.y, dual.z, dual.w}});
  }
  return joints;
}

using Surface = std::function<vec3(vec2)>;

Vertex vertex_at(const Surface& surface, vec2 uv, float repeats) {
  const vec2 du(1e-3f, 0), dv(0, 1e-3f);
  const vec3 position = surface(uv);
  const vec3 tangent = glm::normalize(surface(uv + du) - surface(uv - du));
  const vec3 normal = glm::normalize(glm::cross(tangent, surface(uv + dv) - surface(uv - dv)));
  const vec4 from_joints = position.y - vec4(0.25f, 0.75f, 1.25f, 1.75f);
  return {vec4(position, 1),        vec4(normal, 0),  vec4(tangent, 1),
          vec4(uv * repeats, 0, 0), vec4(0, 1, 2, 3), glm::exp(-4.f * from_joints * from_joints)};
}

SceneObject make_object(std::string look, const Surface& surface, float repeats, const Material& material,
                        const mat4& placement) {
  constexpr int steps = 24;
  std::vector<Vertex> vertices;
  for (int cell = 0; cell < steps * steps; ++cell) {
    const glm::ivec2 first(cell % steps, cell / steps);
    for (vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1)}) {
      vertices.push_back(vertex_at(surface, (vec2(first) + corner) / float{steps}, repeats));
    }
  }
  return {std::move(look), bytes_of(vertices), static_cast<uint32_t>(vertices.size()),
          bytes_of<Material>({material}), bytes_of<mat4>({placement})};
}

/// Stands on the floor. Its poles are left open, where it would have no normal.
Surface ellipsoid(float radius, float height) {
  return [=](vec2 uv) {
    const float around = 2 * pi * uv.x, along = pi * (0.01f + 0.98f * uv.y);
    return vec3(radius * std::sin(along) * std::sin(around), height * (1 - std::cos(along)) / 2,
                radius * std::sin(along) * std::cos(around));
  };
}

vec3 ground(vec2 uv) { return vec3(uv.x - 0.5f, 0, 0.5f - uv.y) * 60.f; }

void paint_textures(Scene& scene) {
  for (uint32_t texel = 0; texel < texture_size * texture_size; ++texel) {
    const vec2 angle = 2 * pi / texture_size * vec2(glm::uvec2(texel % texture_size, texel / texture_size));
    const float pattern = std::sin(angle.x) * std::sin(angle.y);
    const float shade = pattern > 0 ? 1 : 0.6f;
    const vec2 slope = 0.5f + 0.3f * glm::sin(2.f * angle);
    scene.color_texels.insert(scene.color_texels.end(), {shade, shade, shade, 0.7f + pattern});
    scene.normal_texels.insert(scene.normal_texels.end(), {slope.x, slope.y, 1, 1});
  }
}

}  // namespace

Scene make_scene() {
  const std::vector<mat4> instances = {placed_at(vec3(0)), placed_at({2.5f, 0, -1}, 1.3f),
                                       placed_at({6, 0, 0}, 0.9f)};
  Scene scene{.frame = bytes_of<Frame>({make_frame()}),
              .skeleton = bytes_of(make_skeleton()),
              .instances = bytes_of(instances),
              .instance_count = static_cast<uint32_t>(instances.size())};
  paint_textures(scene);
  scene.objects = {
      make_object("NORMAL_MAP=1 SHADOWS=1 TILED_LIGHTS=1 FOG=1 QUALITY=2", ground, 20,
                  {.base_color = {0.4f, 0.38f, 0.35f, 1}, .normal_scale = 0.2f}, mat4(1)),
      make_object("SHADING=coated NORMAL_MAP=1 SHADOWS=1", ellipsoid(0.8f, 1.6f), 4,
                  {.base_color = {0.8f, 0.05f, 0.04f, 1}, .metallic = 0.5f, .roughness = 0.35f},
                  placed_at({0, 0, 1})),
      make_object("SHADING=cloth SHADOWS=1 JOINTS_PER_VERTEX=4 DUAL_QUATERNIONS=1", ellipsoid(0.4f, 2.2f), 3,
                  {.base_color = {0.1f, 0.12f, 0.6f, 1}, .roughness = 0.7f}, placed_at({-2, 0, 0.8f})),
      make_object("TILED_LIGHTS=1 JOINTS_PER_VERTEX=2 QUALITY=2", ellipsoid(0.5f, 1.7f), 2,
                  {.base_color = {1, 0.75f, 0.3f, 1}, .metallic = 1, .roughness = 0.25f},
                  placed_at({2.3f, 0, 1})),
      make_object("ALPHA_TEST=1 INSTANCED=1 WIND=1 FOG=1 QUALITY=0", ellipsoid(0.5f, 2), 5,
                  {.base_color = {0.15f, 0.5f, 0.1f, 1}}, placed_at({-3.8f, 0, -2.5f}, 1.2f)),
      make_object("SHADING=unlit", ellipsoid(0.15f, 0.3f), 1, {.base_color = vec4(1), .emission = {12, 5, 1}},
                  placed_at({1.2f, 0, 2.3f})),
  };
  return scene;
}

}  // namespace baker::test
