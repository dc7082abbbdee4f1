// What the oldest supported SPIRV-Headers do not name.
#pragma once

#include "compiler/spirv/enums.hpp"

namespace baker::recent {

// SPV_KHR_cooperative_matrix.
inline constexpr ir::Capability cooperative_matrix{6022};
inline constexpr ir::Op type_cooperative_matrix{4456}, cooperative_matrix_load{4457},
    cooperative_matrix_store{4458}, cooperative_matrix_multiply_add{4459}, cooperative_matrix_length{4460};

// SPV_NV_cooperative_matrix2.
inline constexpr ir::Capability matrix_reductions{5430}, matrix_conversions{5431},
    matrix_per_element_operations{5432}, matrix_tensor_addressing{5433}, matrix_block_loads{5434};
inline constexpr ir::Op matrix_convert{5293}, matrix_reduce{5366}, matrix_load_tensor{5367},
    matrix_store_tensor{5368}, matrix_per_element{5369}, matrix_transpose{5390};

// SPV_NV_tensor_addressing.
inline constexpr ir::Capability tensor_addressing{5439};
inline constexpr ir::Op type_tensor_layout{5370}, type_tensor_view{5371}, create_tensor_layout{5372},
    set_layout_dimension{5373}, set_layout_stride{5374}, slice_layout{5375}, set_layout_clamp_value{5376},
    create_tensor_view{5377}, set_view_dimension{5378}, set_view_stride{5379}, set_view_clip{5382},
    set_layout_block_size{5384};

// SPV_KHR_ray_tracing_position_fetch.
inline constexpr ir::Capability ray_tracing_position_fetch{5336}, ray_query_position_fetch{5391};
inline constexpr ir::Op ray_query_vertex_positions{5340};
inline constexpr ir::BuiltIn hit_triangle_vertex_positions{5335};

// SPV_NV_cluster_acceleration_structure.
inline constexpr ir::Capability clusters{5437};
inline constexpr ir::Op query_cluster{5345}, hit_object_cluster{5346};
inline constexpr ir::BuiltIn cluster_id{5436};

// SPV_NV_displacement_micromap.
inline constexpr ir::Capability micromaps{5380}, ray_tracing_micromaps{5409};
inline constexpr ir::Op fetch_micro_position{5300}, fetch_micro_barycentric{5301};
inline constexpr ir::BuiltIn hit_micro_positions{5337}, hit_micro_barycentrics{5344},
    front_facing_micro_triangle{5405}, back_facing_micro_triangle{5406};

// SPV_NV_linear_swept_spheres.
inline constexpr ir::Capability spheres{5418}, swept_spheres{5419};
inline constexpr ir::Op query_sphere_position{5427}, query_sphere_radius{5428}, query_swept_positions{5429},
    query_swept_radii{5430}, query_swept_hit_value{5431}, hit_object_sphere_position{5432},
    hit_object_sphere_radius{5433}, hit_object_swept_positions{5434}, hit_object_swept_radii{5435},
    hit_object_is_sphere{5436}, hit_object_is_swept{5437}, query_is_sphere{5438}, query_is_swept{5439};
inline constexpr ir::BuiltIn hit_is_sphere{5359}, hit_is_swept{5360}, hit_sphere_position{5361},
    hit_swept_positions{5396}, hit_sphere_radius{5420}, hit_swept_radii{5421};

// SPV_QCOM_image_processing and SPV_QCOM_image_processing2.
inline constexpr ir::Capability weighted_sampling{4484}, box_filter{4485}, block_match{4486},
    block_match_2{4498};
inline constexpr ir::Op sample_weighted{4480}, filter_box{4481}, match_ssd{4482}, match_sad{4483},
    match_window_ssd{4500}, match_window_sad{4501}, match_gather_ssd{4502}, match_gather_sad{4503};
inline constexpr ir::Decoration weight_texture{4487}, block_match_texture{4488}, block_match_sampler{4499};

// SPV_KHR_quad_control.
inline constexpr ir::Capability quad_control{5087};
inline constexpr ir::Op quad_all{5110}, quad_any{5111};
inline constexpr ir::ExecutionMode quad_derivatives{5088}, require_full_quads{5089};

// SPV_KHR_maximal_reconvergence.
inline constexpr ir::ExecutionMode maximally_reconverges{6023};

}  // namespace baker::recent
