#include "tests/example/frame.hpp"

namespace baker::test {
namespace {

constexpr VkExtent2D full{picture_width, picture_height};
constexpr VkExtent2D half{picture_width / 2, picture_height / 2};
constexpr VkExtent2D shadow_extent{512, 512};
constexpr uint32_t tile_size = 16;
constexpr uint32_t bytes_per_tile = 8;

constexpr VkExtent2D groups_of(uint32_t size) {
  return {(full.width + size - 1) / size, (full.height + size - 1) / size};
}

struct Metering {
  float exposure = 1;
  float adaptation = 0.5f;
  uint32_t bins[64] = {};
};

class Renderer {
 public:
  Renderer(const Scene& scene, const ShaderSource& shaders) : scene_(scene), shaders_(shaders) {
    const Metering metering;
    const VkExtent2D tiles = groups_of(tile_size);
    common_ = {
        uniform_buffer({0, 0}, gpu_.buffer(scene.frame)),
        storage_buffer({0, 1}, gpu_.buffer(Bytes(size_t{tiles.width} * tiles.height * bytes_per_tile))),
        storage_buffer({0, 3}, gpu_.buffer(std::as_bytes(std::span(&metering, 1))))};
  }

  std::vector<float> draw() {
    const Image shadow_map = gpu_.depth_image(shadow_extent);
    for (const SceneObject& object : scene_.objects) {
      draw_object(object, {.vertex = shaders_("mesh.vert", "DEPTH_ONLY=1", object.look),
                           .fragment = shaders_("shadow.frag", "", object.look),
                           .depth = shadow_map});
    }
    gpu_.dispatch(shaders_("cull_lights.comp", "", ""), common_, groups_of(tile_size));

    const Image lit = full_screen(full, shaders_("sky.frag", "", "CLOUD_OCTAVES=5"), {});
    const Image depth = gpu_.depth_image(full);
    for (const SceneObject& object : scene_.objects) {
      draw_object(object, {.vertex = shaders_("mesh.vert", "DEPTH_ONLY=0", object.look),
                           .fragment = shaders_("mesh.frag", "", object.look),
                           .bindings = {texture({0, 2}, shadow_map)},
                           .color = lit,
                           .depth = depth});
    }
    return gpu_.read(post_process(lit));
  }

 private:
  Bindings with_common(Bindings bindings) const {
    bindings.insert(bindings.end(), common_.begin(), common_.end());
    return bindings;
  }

  void draw_object(const SceneObject& object, Draw draw) {
    const VkExtent2D extent{texture_size, texture_size};
    draw.bindings.insert(draw.bindings.end(),
                         {uniform_buffer({1, 0}, gpu_.buffer(object.material)),
                          texture({1, 1}, gpu_.color_image(extent, scene_.color_texels)),
                          texture({1, 2}, gpu_.color_image(extent, scene_.normal_texels)),
                          uniform_buffer({2, 0}, gpu_.buffer(object.placement)),
                          storage_buffer({2, 1}, gpu_.buffer(scene_.skeleton)),
                          storage_buffer({2, 2}, gpu_.buffer(scene_.instances))});
    draw.bindings = with_common(draw.bindings);
    draw.vertices = gpu_.buffer(object.vertices);
    draw.vertex_count = object.vertex_count;
    draw.attribute_count = vertex_attributes;
    draw.instance_count = object.look.contains("INSTANCED=1") ? scene_.instance_count : 1;
    gpu_.draw(draw);
  }

  Image full_screen(VkExtent2D extent, const Shader& fragment, const std::vector<Image>& sources) {
    Bindings inputs;
    for (const Image& source : sources) inputs.push_back(texture({1, count_of(inputs)}, source));
    const Image target = gpu_.color_image(extent);
    gpu_.draw({.vertex = shaders_("fullscreen.vert", "", ""),
               .fragment = fragment,
               .bindings = with_common(inputs),
               .color = target});
    return target;
  }

  Image post_process(const Image& lit) {
    gpu_.dispatch(shaders_("histogram.comp", "", ""), with_common({texture({1, 0}, lit)}), groups_of(8));
    gpu_.dispatch(shaders_("exposure.comp", "", ""), common_, {1, 1});

    Image bloom = full_screen(half, shaders_("bloom_threshold.frag", "", ""), {lit});
    bloom = full_screen(half, shaders_("blur.frag", "VERTICAL=0", "TAPS=13"), {bloom});
    bloom = full_screen(half, shaders_("blur.frag", "VERTICAL=1", "TAPS=9"), {bloom});
    const Shader tonemap = shaders_("tonemap.frag", "", "AUTO_EXPOSURE=1 BLOOM=1 VIGNETTE=1 DITHER=1");
    const Image mapped = full_screen(full, tonemap, {lit, bloom});
    return full_screen(full, shaders_("sharpen.frag", "", "PRECISION=f16"), {mapped});
  }

  const Scene& scene_;
  const ShaderSource& shaders_;
  Gpu gpu_;
  Bindings common_;
};

}  // namespace

std::vector<float> draw_frame(const Scene& scene, const ShaderSource& shaders) {
  return Renderer(scene, shaders).draw();
}

}  // namespace baker::test
