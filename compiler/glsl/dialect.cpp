#include "compiler/glsl/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/spirv_version.hpp"

namespace baker::glsl {
namespace {

constexpr uint32_t desktop_versions[] = {140, 150, 330, 400, 410, 420, 430, 440, 450, 460};

/// `Extension::none` if it is not known.
size_t index_of(std::string_view name) {
  static_assert(std::ranges::is_sorted(known_extensions, {}, &KnownExtension::name));
  const auto* found = std::ranges::lower_bound(known_extensions, name, {}, &KnownExtension::name);
  return found != std::end(known_extensions) && found->name == name ? found - known_extensions
                                                                    : Extension::none;
}

Since first_version_with(Stage stage) {
  switch (stage) {
    case Stage::vert:
    case Stage::frag: return {};
    case Stage::geom: return {150, 310};
    case Stage::tesc:
    case Stage::tese: return {400, 310};
    case Stage::comp: return {430, 310};
    case Stage::task:
    case Stage::mesh: return {450, never};
    default: return {460, never};
  }
}

}  // namespace

bool is_unsupported_extension(std::string_view name) {
  const bool is_of_opengl =
      name.starts_with("GL_ARB_") || name.starts_with("GL_MESA_") || name == "GL_EXT_gpu_shader4";
  return is_of_opengl && name != "GL_ARB_bindless_texture" && index_of(name.substr(3)) == Extension::none;
}

Dialect::Dialect(const CompileOptions& options)
    : stage(options.stage),
      is_vulkan(options.target != Target::opengl4_5),
      spirv_minor(spirv_minor_of(options)) {}

void Dialect::set_version(std::span<const std::string_view> words) {
  require(!words.empty() && words.size() <= 2 && words[0].size() == 3, "a malformed #version");
  std::from_chars(words[0].data(), words[0].data() + words[0].size(), version);
  const std::string_view profile = words.size() == 2 ? words[1] : "";
  is_es = profile == "es";
  const bool is_desktop = std::ranges::count(desktop_versions, version) != 0 &&
                          (profile.empty() || (profile == "core" && version >= 150)) &&
                          (is_vulkan || version >= 330);
  const bool is_known = is_es ? is_vulkan && (version == 310 || version == 320) : is_desktop;
  if (!is_known || !has(first_version_with(stage)))
    decline(fmt::format("#version {}{}{}", words[0], profile.empty() ? "" : " ", profile));
}

void Dialect::set_extension(std::string_view name, std::string_view behavior) {
  const size_t index = name.starts_with("GL_") ? index_of(name.substr(3)) : Extension::none;
  if (index == Extension::none) decline(name);
  if (behavior != "enable" && behavior != "require") {
    // glslang remembers some effects of an extension that was enabled once.
    const size_t implied = index_of(known_extensions[index].implies);
    require(behavior == "disable" && !enabled_[index] && !enabled_[implied],
            "an extension that is disabled or warns");
    return;
  }
  enabled_.set(index);
  if (!known_extensions[index].implies.empty()) enabled_.set(index_of(known_extensions[index].implies));
  require(spirv_minor >= 4 || !has_any({"EXT_ray_tracing", "NV_ray_tracing_motion_blur", "EXT_mesh_shader"}),
          "an extension that needs SPIR-V 1.4");
  require(spirv_minor >= 6 || !has_any({"NV_cooperative_matrix2", "NV_cooperative_matrix_decode_vector"}),
          "an extension that needs SPIR-V 1.6");
  require(!has("EXT_mesh_shader") ||
              (has(Since{450, never}) && is_in(stages(Stage::task, Stage::mesh, Stage::frag))),
          "GL_EXT_mesh_shader in this stage or version");
  require(!has_any({"NV_viewport_array2", "NV_stereo_view_rendering", "NVX_multiview_per_view_attributes"}) ||
              stage == Stage::vert,
          "NVIDIA's viewport extensions in this stage");

  storage_only = holds::small;
  for (Basic basic : {Basic::int8, Basic::int16, Basic::int32, Basic::int64, Basic::float16, Basic::float32,
                      Basic::float64}) {
    if (!has_explicit_type(basic)) continue;
    has_explicit_types = true;
    storage_only &= ~(basic == Basic::int8    ? holds::int8
                      : basic == Basic::int16 ? holds::int16
                                              : holds::any(basic));
  }
  require(!has_explicit_types || has(Since{430, 310}), "explicit arithmetic types before GLSL 4.30");
}

bool Dialect::has_any(std::initializer_list<Extension> extensions) const {
  return std::ranges::any_of(extensions, [&](Extension each) { return has(each); });
}

bool Dialect::has_explicit_type(Basic basic) const {
  if (has("EXT_shader_explicit_arithmetic_types")) return true;
  switch (basic) {
    case Basic::int8:
    case Basic::uint8: return has("EXT_shader_explicit_arithmetic_types_int8");
    case Basic::int16:
    case Basic::uint16: return has("EXT_shader_explicit_arithmetic_types_int16");
    case Basic::int32:
    case Basic::uint32: return has("EXT_shader_explicit_arithmetic_types_int32");
    case Basic::int64:
    case Basic::uint64: return has("EXT_shader_explicit_arithmetic_types_int64");
    case Basic::float16: return has("EXT_shader_explicit_arithmetic_types_float16");
    case Basic::float32: return has("EXT_shader_explicit_arithmetic_types_float32");
    default: return has("EXT_shader_explicit_arithmetic_types_float64");
  }
}

bool Dialect::has_type(Basic basic) const {
  if (basic == Basic::float64) return has(Since{400, never});
  if (bits_of(basic) == 32) return true;
  if (bits_of(basic) == 64)
    return has(Since{450, never}) && (has_explicit_type(basic) || has("ARB_gpu_shader_int64"));
  const bool has_storage =
      bits_of(basic) == 8 ? has("EXT_shader_8bit_storage") : has("EXT_shader_16bit_storage");
  return has_explicit_type(basic) || (has_storage && has(Since{450, 310}));
}

std::vector<std::string_view> Dialect::enabled_names() const {
  std::vector<std::string_view> names;
  for (size_t index = 0; index < Extension::none; ++index) {
    if (enabled_[index]) names.push_back(known_extensions[index].name);
  }
  return names;
}

}  // namespace baker::glsl
