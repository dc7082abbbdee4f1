// Which GLSL a shader is written in: its version, profile and extensions, and the target.
#pragma once

#include <bitset>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "compiler/glsl/refusal.hpp"
#include "compiler/glsl/tree/types.hpp"

namespace baker::glsl {

struct KnownExtension {
  std::string_view name;  ///< Without `GL_`.
  std::string_view implies;
};

/// A shader that names any other extension is declined. Many here only add what the supported versions have
/// anyway, or functions that are declined where they are called.
inline constexpr KnownExtension known_extensions[] = {
    {"AMD_shader_early_and_late_fragment_tests"},
    {"AMD_shader_image_load_store_lod"},
    {"AMD_shader_trinary_minmax"},
    {"ARB_compute_shader"},
    {"ARB_conservative_depth"},
    {"ARB_cull_distance"},
    {"ARB_derivative_control"},
    {"ARB_draw_instanced"},
    {"ARB_enhanced_layouts"},
    {"ARB_explicit_attrib_location"},
    {"ARB_explicit_uniform_location"},
    {"ARB_fragment_coord_conventions"},
    {"ARB_fragment_shader_interlock"},
    {"ARB_gpu_shader5"},
    {"ARB_gpu_shader_fp64"},
    {"ARB_gpu_shader_int64"},
    {"ARB_post_depth_coverage"},
    {"ARB_sample_shading"},
    {"ARB_separate_shader_objects"},
    {"ARB_shader_atomic_counter_ops"},
    {"ARB_shader_atomic_counters"},
    {"ARB_shader_ballot"},
    {"ARB_shader_bit_encoding"},
    {"ARB_shader_clock"},
    {"ARB_shader_draw_parameters"},
    {"ARB_shader_group_vote"},
    {"ARB_shader_image_load_store"},
    {"ARB_shader_image_size"},
    {"ARB_shader_stencil_export"},
    {"ARB_shader_storage_buffer_object"},
    {"ARB_shader_texture_image_samples"},
    {"ARB_shader_texture_lod"},
    {"ARB_shader_viewport_layer_array"},
    {"ARB_shading_language_420pack"},
    {"ARB_shading_language_include", "GOOGLE_cpp_style_line_directive"},
    {"ARB_shading_language_packing"},
    {"ARB_sparse_texture2"},
    {"ARB_sparse_texture_clamp"},
    {"ARB_tessellation_shader"},
    {"ARB_texture_cube_map_array"},
    {"ARB_texture_gather"},
    {"ARB_texture_multisample"},
    {"ARB_texture_query_lod"},
    {"ARB_texture_rectangle"},
    {"ARB_uniform_buffer_object"},
    {"ARB_vertex_attrib_64bit"},
    {"ARB_viewport_array"},
    {"ARM_shader_core_builtins"},
    {"EXT_buffer_reference"},
    {"EXT_buffer_reference2", "EXT_buffer_reference"},
    {"EXT_buffer_reference_uvec2", "EXT_buffer_reference"},
    {"EXT_control_flow_attributes"},
    {"EXT_control_flow_attributes2"},
    {"EXT_debug_printf"},
    {"EXT_demote_to_helper_invocation"},
    {"EXT_device_group"},
    {"EXT_expect_assume"},
    {"EXT_fragment_invocation_density"},
    {"EXT_fragment_shader_barycentric"},
    {"EXT_fragment_shading_rate"},
    {"EXT_geometry_point_size"},
    {"EXT_geometry_shader", "EXT_shader_io_blocks"},
    {"EXT_gpu_shader5"},
    {"EXT_integer_dot_product"},
    {"EXT_maximal_reconvergence"},
    {"EXT_mesh_shader"},
    {"EXT_multiview"},
    {"EXT_nontemporal_keyword"},
    {"EXT_nonuniform_qualifier"},
    {"EXT_null_initializer"},
    {"EXT_opacity_micromap"},
    {"EXT_optional_input_attachment_index"},
    {"EXT_post_depth_coverage"},
    {"EXT_ray_cull_mask"},
    {"EXT_ray_flags_primitive_culling"},
    {"EXT_ray_query"},
    {"EXT_ray_tracing"},
    {"EXT_ray_tracing_position_fetch"},
    {"EXT_samplerless_texture_functions"},
    {"EXT_scalar_block_layout"},
    {"EXT_shader_16bit_storage"},
    {"EXT_shader_8bit_storage"},
    {"EXT_shader_atomic_float"},
    {"EXT_shader_atomic_float2"},
    {"EXT_shader_atomic_int64"},
    {"EXT_shader_explicit_arithmetic_types"},
    {"EXT_shader_explicit_arithmetic_types_float16"},
    {"EXT_shader_explicit_arithmetic_types_float32"},
    {"EXT_shader_explicit_arithmetic_types_float64"},
    {"EXT_shader_explicit_arithmetic_types_int16"},
    {"EXT_shader_explicit_arithmetic_types_int32"},
    {"EXT_shader_explicit_arithmetic_types_int64"},
    {"EXT_shader_explicit_arithmetic_types_int8"},
    {"EXT_shader_image_int64"},
    {"EXT_shader_image_load_formatted"},
    {"EXT_shader_implicit_conversions"},
    {"EXT_shader_integer_mix"},
    {"EXT_shader_io_blocks"},
    {"EXT_shader_non_constant_global_initializers"},
    {"EXT_shader_quad_control"},
    {"EXT_shader_realtime_clock"},
    {"EXT_shader_subgroup_extended_types_float16", "EXT_shader_explicit_arithmetic_types_float16"},
    {"EXT_shader_subgroup_extended_types_int16", "EXT_shader_explicit_arithmetic_types_int16"},
    {"EXT_shader_subgroup_extended_types_int64", "EXT_shader_explicit_arithmetic_types_int64"},
    {"EXT_shader_subgroup_extended_types_int8", "EXT_shader_explicit_arithmetic_types_int8"},
    {"EXT_shared_memory_block"},
    {"EXT_spirv_intrinsics"},
    {"EXT_subgroup_uniform_control_flow"},
    {"EXT_terminate_invocation"},
    {"EXT_tessellation_point_size"},
    {"EXT_tessellation_shader", "EXT_shader_io_blocks"},
    {"EXT_texture_buffer"},
    {"EXT_texture_cube_map_array"},
    {"EXT_texture_offset_non_const"},
    {"EXT_texture_shadow_lod"},
    {"GOOGLE_cpp_style_line_directive"},
    {"GOOGLE_include_directive", "GOOGLE_cpp_style_line_directive"},
    {"KHR_compute_shader_derivatives"},
    {"KHR_cooperative_matrix"},
    {"KHR_memory_scope_semantics"},
    {"KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_ballot", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_clustered", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_quad", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_rotate"},
    {"KHR_shader_subgroup_shuffle", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_shuffle_relative", "KHR_shader_subgroup_basic"},
    {"KHR_shader_subgroup_vote", "KHR_shader_subgroup_basic"},
    {"NVX_multiview_per_view_attributes"},
    {"NV_cluster_acceleration_structure"},
    {"NV_compute_shader_derivatives"},
    {"NV_conservative_raster_underestimation"},
    {"NV_cooperative_matrix2", "KHR_cooperative_matrix"},
    {"NV_cooperative_matrix_decode_vector"},
    {"NV_displacement_micromap"},
    {"NV_fragment_shader_barycentric"},
    {"NV_linear_swept_spheres"},
    {"NV_ray_tracing"},
    {"NV_ray_tracing_motion_blur"},
    {"NV_sample_mask_override_coverage"},
    {"NV_shader_atomic_int64"},
    {"NV_shader_invocation_reorder"},
    {"NV_shader_sm_builtins"},
    {"NV_shader_subgroup_partitioned", "KHR_shader_subgroup_basic"},
    {"NV_shading_rate_image"},
    {"NV_stereo_view_rendering"},
    {"NV_viewport_array2"},
    {"OES_geometry_point_size"},
    {"OES_geometry_shader", "OES_shader_io_blocks"},
    {"OES_gpu_shader5"},
    {"OES_sample_variables"},
    {"OES_shader_image_atomic"},
    {"OES_shader_io_blocks"},
    {"OES_shader_multisample_interpolation"},
    {"OES_standard_derivatives"},
    {"OES_tessellation_point_size"},
    {"OES_tessellation_shader", "OES_shader_io_blocks"},
    {"OES_texture_3D"},
    {"OES_texture_buffer"},
    {"OES_texture_cube_map_array"},
    {"OES_texture_storage_multisample_2d_array"},
    {"OVR_multiview"},
    {"OVR_multiview2"},
    {"QCOM_image_processing"},
    {"QCOM_image_processing2"},
};

/// One of the known extensions, or none. A misspelt name does not compile.
struct Extension {
  static constexpr uint8_t none = std::size(known_extensions);

  constexpr Extension() = default;
  consteval Extension(const char* name) : index(0) {
    while (known_extensions[index].name != name) ++index;
  }

  uint8_t index = none;
};

/// A bit for each `Stage`.
using Stages = uint16_t;

template <class... Each>
constexpr Stages stages(Each... each) {
  return ((1 << static_cast<int>(each)) | ...);
}
inline constexpr Stages all_stages = 0x3fff, workgroup_stages = stages(Stage::comp, Stage::task, Stage::mesh),
                        ray_stages = stages(Stage::rgen, Stage::rint, Stage::rahit, Stage::rchit,
                                            Stage::rmiss, Stage::rcall),
                        tracing_stages = stages(Stage::rgen, Stage::rchit, Stage::rmiss);

/// A version that no shader has.
inline constexpr uint16_t never = 1000;

/// The first versions of GLSL and of GLSL ES that have a feature.
struct Since {
  uint16_t desktop = 0;
  uint16_t es = 0;
};

class Dialect {
 public:
  explicit Dialect(const CompileOptions& options);

  /// Each takes the words that follow the directive's name.
  void set_version(std::span<const std::string_view> words);
  void set_extension(std::string_view name, std::string_view behavior);

  bool has(Extension extension) const { return enabled_[extension.index]; }
  bool has(Since since) const { return version >= (is_es ? since.es : since.desktop); }
  bool has_any(std::initializer_list<Extension> extensions) const;
  bool is_in(Stages any) const { return (stages(stage) & any) != 0; }

  // Some features, under all the names that they have.
  bool has_420pack() const { return !is_es && (version >= 420 || has("ARB_shading_language_420pack")); }
  bool has_gpu_shader5() const {
    return has(Since{400, 320}) || (is_es && has_any({"EXT_gpu_shader5", "OES_gpu_shader5"}));
  }
  bool has_io_blocks() const {
    return has(Since{150, 320}) || (is_es && has_any({"EXT_shader_io_blocks", "OES_shader_io_blocks"}));
  }
  /// Whether scalars and vectors of this type may be named.
  bool has_type(Basic basic) const;
  bool has_explicit_type(Basic basic) const;
  /// Desktop OpenGL reads precision qualifiers and ignores them.
  bool obeys_precision() const { return is_es || is_vulkan; }

  /// Declines an 8- or 16-bit type that may only be loaded, stored and converted.
  void require_arithmetic(const Type& type) const {
    require(!type.contains(storage_only), "arithmetic on a type that is only for storage");
  }

  std::vector<std::string_view> enabled_names() const;

  Stage stage;
  bool is_vulkan;
  uint32_t spirv_minor;
  uint32_t version = 0;
  bool is_es = false;
  uint32_t storage_only = holds::small;
  bool has_explicit_types = false;  ///< Any of these extensions brings C++'s conversions for all types.

 private:
  std::bitset<Extension::none + 1> enabled_;
};

/// Whether it is one of the many extensions of OpenGL that glslang lacks, and only warns of.
bool is_unsupported_extension(std::string_view name);

}  // namespace baker::glsl
