#include "compiler/glsl/built_ins/variables.hpp"

#include "compiler/glsl/check/declarations.hpp"
#include "compiler/spirv/recent.hpp"

namespace baker::glsl {
namespace {

using enum ir::BuiltIn;
using Can = ir::Capability;

constexpr Storage in = Storage::input, out = Storage::output;
constexpr Precision high = Precision::high, medium = Precision::medium, none = Precision::none;
constexpr uint8_t unsized = BuiltInVariable::unsized;
constexpr Stages vert = stages(Stage::vert), tesc = stages(Stage::tesc), tese = stages(Stage::tese),
                 geom = stages(Stage::geom), frag = stages(Stage::frag), mesh = stages(Stage::mesh),
                 task = stages(Stage::task), hit = stages(Stage::rahit, Stage::rchit),
                 in_instance = hit | stages(Stage::rint), on_ray = in_instance | stages(Stage::rmiss);
constexpr Since desktop{0, never}, desktop_450{450, never}, desktop_460{460, never};
constexpr uint32_t max_clip_distances = 8;

constexpr BuiltInVariable of_workgroup(std::string_view name, ir::BuiltIn built_in, std::string_view type) {
  return {.name = name,
          .built_in = built_in,
          .type = type,
          .stages = workgroup_stages,
          .desktop_precision = high};
}

constexpr BuiltInVariable of_subgroup(std::string_view name, ir::BuiltIn built_in, Precision precision,
                                      Stages where = all_stages) {
  return {name, built_in,   "uint",    in,       where, {}, "KHR_shader_subgroup_basic", Can::GroupNonUniform,
          0,    flag::flat, precision, precision};
}

constexpr BuiltInVariable subgroup_mask(std::string_view name, ir::BuiltIn built_in) {
  return {name,
          built_in,
          "uintx4",
          in,
          all_stages,
          {},
          "KHR_shader_subgroup_ballot",
          Can::GroupNonUniformBallot,
          0,
          flag::flat,
          high};
}

constexpr BuiltInVariable of_ray(std::string_view name, ir::BuiltIn built_in, std::string_view type,
                                 Stages where) {
  return {name, built_in, type, in, where, desktop_460, "EXT_ray_tracing"};
}

constexpr BuiltInVariable of_ray_nv(std::string_view name, ir::BuiltIn built_in, std::string_view type,
                                    Stages where) {
  return {name, built_in, type, in, where, desktop_460, "NV_ray_tracing"};
}

/// An extension of the ray tracing pipeline.
struct RayVariableFamily {
  Extension extension;
  Can capability;

  constexpr BuiltInVariable operator()(std::string_view name, ir::BuiltIn built_in, std::string_view type,
                                       Stages where = hit, uint8_t length = 0) const {
    return {name, built_in, type, in, where, desktop_460, extension, capability, length};
  }
};

constexpr RayVariableFamily motion{"NV_ray_tracing_motion_blur", Can::RayTracingMotionBlurNV},
    clusters{"NV_cluster_acceleration_structure", recent::clusters},
    micromaps{"NV_displacement_micromap", recent::ray_tracing_micromaps},
    spheres{"NV_linear_swept_spheres", recent::spheres},
    swept_spheres{"NV_linear_swept_spheres", recent::swept_spheres};

constexpr BuiltInVariable stored_as(std::string_view type, BuiltInVariable variable) {
  variable.stored_as = type;
  return variable;
}

constexpr BuiltInVariable ballot_mask(std::string_view name, ir::BuiltIn built_in) {
  return stored_as("uintx4", {name, built_in, "u64", in, all_stages, desktop_450, "ARB_shader_ballot",
                              Can::SubgroupBallotKHR, 0, flag::flat});
}

constexpr BuiltInVariable of_core(std::string_view name, ir::BuiltIn built_in, Extension extension,
                                  Can capability) {
  return {name, built_in, "uint", in, all_stages, desktop_450, extension, capability, 0, flag::flat, high};
}

constexpr BuiltInVariable of_second_view(std::string_view name, ir::BuiltIn built_in, std::string_view type,
                                         uint8_t length) {
  return {name,  built_in, type, out, vert, desktop_450, "NV_stereo_view_rendering", Can::ShaderStereoViewNV,
          length};
}

constexpr BuiltInVariable of_each_view(std::string_view name, ir::BuiltIn built_in, std::string_view type) {
  return {name,
          built_in,
          type,
          out,
          vert,
          desktop_450,
          "NVX_multiview_per_view_attributes",
          Can::PerViewAttributesNV,
          unsized};
}

// An input is flat only in a fragment shader.
constexpr BuiltInVariable variables[] = {
    {"gl_VertexIndex", VertexIndex, "int", in, vert},
    {"gl_InstanceIndex", InstanceIndex, "int", in, vert},
    {"gl_VertexID", VertexId, "int", in, vert},
    {"gl_InstanceID", InstanceId, "int", in, vert},
    {"gl_BaseVertex", BaseVertex, "int", in, vert, desktop_460, {}, Can::DrawParameters},
    {"gl_BaseInstance", BaseInstance, "int", in, vert, desktop_460, {}, Can::DrawParameters},
    {"gl_DrawID", DrawIndex, "int", in, vert | task | mesh, desktop_460, {}, Can::DrawParameters},
    {"gl_BaseVertexARB",
     BaseVertex,
     "int",
     in,
     vert,
     {440, never},
     "ARB_shader_draw_parameters",
     Can::DrawParameters},
    {"gl_BaseInstanceARB",
     BaseInstance,
     "int",
     in,
     vert,
     {440, never},
     "ARB_shader_draw_parameters",
     Can::DrawParameters},
    {"gl_DrawIDARB",
     DrawIndex,
     "int",
     in,
     vert | task | mesh,
     {440, never},
     "ARB_shader_draw_parameters",
     Can::DrawParameters},
    {"gl_DeviceIndex",
     DeviceIndex,
     "int",
     in,
     all_stages & ~stages(Stage::rcall),
     {},
     "EXT_device_group",
     Can::DeviceGroup,
     0,
     flag::flat,
     high},
    {"gl_ViewIndex",
     ViewIndex,
     "int",
     in,
     vert | tesc | tese | geom | frag,
     {},
     "EXT_multiview",
     Can::MultiView,
     0,
     flag::flat,
     high},
    {"gl_ViewIndex", ViewIndex, "int", in, mesh, {}, "EXT_multiview", Can::MultiView},
    {"gl_ViewID_OVR",
     ViewIndex,
     "uint",
     in,
     vert | frag,
     {330, 310},
     "OVR_multiview",
     Can::MultiView,
     0,
     flag::flat,
     high},
    {"gl_ViewID_OVR",
     ViewIndex,
     "uint",
     in,
     vert | frag,
     {330, 310},
     "OVR_multiview2",
     Can::MultiView,
     0,
     flag::flat,
     high},
    {"gl_Layer", Layer, "int", out, vert | tese, desktop_450, "ARB_shader_viewport_layer_array",
     Can::ShaderLayer},
    {"gl_ViewportIndex", ViewportIndex, "int", out, vert | tese, desktop_450,
     "ARB_shader_viewport_layer_array", Can::ShaderViewportIndex},
    {"gl_Layer", Layer, "int", out, vert, desktop_450, "NV_viewport_array2", Can::ShaderLayer},
    {"gl_ViewportIndex", ViewportIndex, "int", out, vert, desktop_450, "NV_viewport_array2",
     Can::ShaderViewportIndex},
    {"gl_ViewportMask", ViewportMaskNV, "int", out, vert, desktop_450, "NV_viewport_array2",
     Can::ShaderViewportMaskNV, unsized},
    of_second_view("gl_SecondaryPositionNV", SecondaryPositionNV, "floatx4", 0),
    of_second_view("gl_SecondaryViewportMaskNV", SecondaryViewportMaskNV, "int", unsized),
    of_each_view("gl_PositionPerViewNV", PositionPerViewNV, "floatx4"),
    of_each_view("gl_ViewportMaskPerViewNV", ViewportMaskPerViewNV, "int"),
    {"gl_PrimitiveShadingRateEXT",
     PrimitiveShadingRateKHR,
     "int",
     out,
     vert | geom,
     {450, 310},
     "EXT_fragment_shading_rate",
     Can::FragmentShadingRateKHR,
     0,
     0,
     high},

    {"gl_PatchVerticesIn", PatchVertices, "int", in, tesc | tese},
    {"gl_PrimitiveID", PrimitiveId, "int", in, tesc | tese},
    {"gl_InvocationID", InvocationId, "int", in, tesc | geom, {400, 310}},
    {"gl_TessCoord", TessCoord, "floatx3", in, tese},
    {"gl_TessLevelOuter", TessLevelOuter, "float", out, tesc, {}, {}, no_capability, 4, flag::patch},
    {"gl_TessLevelInner", TessLevelInner, "float", out, tesc, {}, {}, no_capability, 2, flag::patch},
    {"gl_TessLevelOuter", TessLevelOuter, "float", in, tese, {}, {}, no_capability, 4, flag::patch},
    {"gl_TessLevelInner", TessLevelInner, "float", in, tese, {}, {}, no_capability, 2, flag::patch},
    {"gl_PrimitiveIDIn", PrimitiveId, "int", in, geom},
    {"gl_PrimitiveID", PrimitiveId, "int", out, geom},
    {"gl_Layer", Layer, "int", out, geom},
    {"gl_ViewportIndex", ViewportIndex, "int", out, geom, {410, never}, {}, Can::MultiViewport},

    {"gl_FragCoord", FragCoord, "floatx4", in, frag},
    {"gl_FrontFacing", FrontFacing, "bool", in, frag},
    {"gl_PointCoord", PointCoord, "floatx2", in, frag, {}, {}, no_capability, 0, 0, none, medium},
    {"gl_FragColor", first_color, "floatx4", out, frag, desktop},
    {"gl_FragDepth", FragDepth, "float", out, frag},
    {"gl_HelperInvocation", HelperInvocation, "bool", in, frag, {450, 310}},
    {"gl_ClipDistance", ClipDistance, "float", in, frag, desktop, {}, Can::ClipDistance, unsized},
    {"gl_CullDistance", CullDistance, "float", in, frag, desktop_450, {}, Can::CullDistance, unsized},
    {"gl_PrimitiveID", PrimitiveId, "int", in, frag, {150, 320}, {}, Can::Geometry, 0, flag::flat},
    {"gl_Layer", Layer, "int", in, frag, {430, 320}, {}, Can::Geometry, 0, flag::flat},
    {"gl_ViewportIndex", ViewportIndex, "int", in, frag, {430, never}, {}, Can::MultiViewport, 0, flag::flat},
    {"gl_SampleID",
     SampleId,
     "int",
     in,
     frag,
     {400, 320},
     {},
     Can::SampleRateShading,
     0,
     flag::flat,
     none,
     Precision::low},
    {"gl_SamplePosition",
     SamplePosition,
     "floatx2",
     in,
     frag,
     {400, 320},
     {},
     Can::SampleRateShading,
     0,
     0,
     none,
     medium},
    {"gl_SampleMaskIn", SampleMask, "int", in, frag, {400, 320}, {}, no_capability, unsized, flag::flat},
    {"gl_SampleMask", SampleMask, "int", out, frag, {400, 320}, {}, no_capability, unsized},
    {"gl_SampleID",
     SampleId,
     "int",
     in,
     frag,
     {never, 310},
     "OES_sample_variables",
     Can::SampleRateShading,
     0,
     flag::flat,
     none,
     Precision::low},
    {"gl_SamplePosition",
     SamplePosition,
     "floatx2",
     in,
     frag,
     {never, 310},
     "OES_sample_variables",
     Can::SampleRateShading,
     0,
     0,
     none,
     medium},
    {"gl_SampleMaskIn",
     SampleMask,
     "int",
     in,
     frag,
     {never, 310},
     "OES_sample_variables",
     no_capability,
     unsized,
     flag::flat},
    {"gl_SampleMask",
     SampleMask,
     "int",
     out,
     frag,
     {never, 310},
     "OES_sample_variables",
     no_capability,
     unsized},
    {"gl_BaryCoordNV",
     BaryCoordKHR,
     "floatx3",
     in,
     frag,
     {450, 320},
     "NV_fragment_shader_barycentric",
     Can::FragmentBarycentricKHR},
    {"gl_BaryCoordNoPerspNV",
     BaryCoordNoPerspKHR,
     "floatx3",
     in,
     frag,
     {450, 320},
     "NV_fragment_shader_barycentric",
     Can::FragmentBarycentricKHR},
    {"gl_FragmentSizeNV", FragSizeEXT, "intx2", in, frag, desktop_450, "NV_shading_rate_image",
     Can::FragmentDensityEXT, 0, flag::flat},
    {"gl_InvocationsPerPixelNV", FragInvocationCountEXT, "int", in, frag, desktop_450,
     "NV_shading_rate_image", Can::FragmentDensityEXT, 0, flag::flat},
    {"gl_FragStencilRefARB", FragStencilRefEXT, "int", out, frag, desktop, "ARB_shader_stencil_export",
     Can::StencilExportEXT},
    {"gl_BaryCoordEXT",
     BaryCoordKHR,
     "floatx3",
     in,
     frag,
     {450, 320},
     "EXT_fragment_shader_barycentric",
     Can::FragmentBarycentricKHR},
    {"gl_BaryCoordNoPerspEXT",
     BaryCoordNoPerspKHR,
     "floatx3",
     in,
     frag,
     {450, 320},
     "EXT_fragment_shader_barycentric",
     Can::FragmentBarycentricKHR},
    {"gl_ShadingRateEXT",
     ShadingRateKHR,
     "int",
     in,
     frag,
     {450, 310},
     "EXT_fragment_shading_rate",
     Can::FragmentShadingRateKHR,
     0,
     flag::flat},
    {"gl_FragFullyCoveredNV", FullyCoveredEXT, "bool", in, frag, desktop_450,
     "NV_conservative_raster_underestimation", Can::FragmentFullyCoveredEXT},
    {"gl_FragSizeEXT",
     FragSizeEXT,
     "intx2",
     in,
     frag,
     {450, 310},
     "EXT_fragment_invocation_density",
     Can::FragmentDensityEXT,
     0,
     flag::flat,
     none,
     none},
    {"gl_FragInvocationCountEXT",
     FragInvocationCountEXT,
     "int",
     in,
     frag,
     {450, 310},
     "EXT_fragment_invocation_density",
     Can::FragmentDensityEXT,
     0,
     flag::flat,
     none,
     none},

    of_workgroup("gl_NumWorkGroups", NumWorkgroups, "uintx3"),
    of_workgroup("gl_WorkGroupID", WorkgroupId, "uintx3"),
    of_workgroup("gl_LocalInvocationID", LocalInvocationId, "uintx3"),
    of_workgroup("gl_GlobalInvocationID", GlobalInvocationId, "uintx3"),
    of_workgroup("gl_LocalInvocationIndex", LocalInvocationIndex, "uint"),
    {"gl_PrimitivePointIndicesEXT",
     PrimitivePointIndicesEXT,
     "uint",
     out,
     mesh,
     {},
     {},
     no_capability,
     unsized},
    {"gl_PrimitiveLineIndicesEXT",
     PrimitiveLineIndicesEXT,
     "uintx2",
     out,
     mesh,
     {},
     {},
     no_capability,
     unsized},
    {"gl_PrimitiveTriangleIndicesEXT",
     PrimitiveTriangleIndicesEXT,
     "uintx3",
     out,
     mesh,
     {},
     {},
     no_capability,
     unsized},

    of_subgroup("gl_NumSubgroups", NumSubgroups, high, workgroup_stages),
    of_subgroup("gl_SubgroupID", SubgroupId, high, workgroup_stages),
    of_subgroup("gl_SubgroupSize", SubgroupSize, medium),
    of_subgroup("gl_SubgroupInvocationID", SubgroupLocalInvocationId, medium),
    subgroup_mask("gl_SubgroupEqMask", SubgroupEqMask),
    subgroup_mask("gl_SubgroupGeMask", SubgroupGeMask),
    subgroup_mask("gl_SubgroupGtMask", SubgroupGtMask),
    subgroup_mask("gl_SubgroupLeMask", SubgroupLeMask),
    subgroup_mask("gl_SubgroupLtMask", SubgroupLtMask),
    {"gl_SubGroupSizeARB", SubgroupSize, "uint", in, all_stages, desktop_450, "ARB_shader_ballot",
     Can::SubgroupBallotKHR, 0, flag::flat},
    {"gl_SubGroupInvocationARB", SubgroupLocalInvocationId, "uint", in, all_stages, desktop_450,
     "ARB_shader_ballot", Can::SubgroupBallotKHR, 0, flag::flat},
    ballot_mask("gl_SubGroupEqMaskARB", SubgroupEqMask),
    ballot_mask("gl_SubGroupGeMaskARB", SubgroupGeMask),
    ballot_mask("gl_SubGroupGtMaskARB", SubgroupGtMask),
    ballot_mask("gl_SubGroupLeMaskARB", SubgroupLeMask),
    ballot_mask("gl_SubGroupLtMaskARB", SubgroupLtMask),
    of_core("gl_WarpsPerSMNV", WarpsPerSMNV, "NV_shader_sm_builtins", Can::ShaderSMBuiltinsNV),
    of_core("gl_SMCountNV", SMCountNV, "NV_shader_sm_builtins", Can::ShaderSMBuiltinsNV),
    of_core("gl_WarpIDNV", WarpIDNV, "NV_shader_sm_builtins", Can::ShaderSMBuiltinsNV),
    of_core("gl_SMIDNV", SMIDNV, "NV_shader_sm_builtins", Can::ShaderSMBuiltinsNV),
    of_core("gl_CoreIDARM", CoreIDARM, "ARM_shader_core_builtins", Can::CoreBuiltinsARM),
    of_core("gl_CoreCountARM", CoreCountARM, "ARM_shader_core_builtins", Can::CoreBuiltinsARM),
    of_core("gl_CoreMaxIDARM", CoreMaxIDARM, "ARM_shader_core_builtins", Can::CoreBuiltinsARM),
    of_core("gl_WarpIDARM", WarpIDARM, "ARM_shader_core_builtins", Can::CoreBuiltinsARM),
    of_core("gl_WarpMaxIDARM", WarpMaxIDARM, "ARM_shader_core_builtins", Can::CoreBuiltinsARM),

    of_ray("gl_LaunchIDEXT", LaunchIdKHR, "uintx3", ray_stages),
    of_ray("gl_LaunchSizeEXT", LaunchSizeKHR, "uintx3", ray_stages),
    of_ray("gl_WorldRayOriginEXT", WorldRayOriginKHR, "floatx3", on_ray),
    of_ray("gl_WorldRayDirectionEXT", WorldRayDirectionKHR, "floatx3", on_ray),
    of_ray("gl_RayTminEXT", RayTminKHR, "float", on_ray),
    of_ray("gl_RayTmaxEXT", RayTmaxKHR, "float", on_ray),
    of_ray("gl_IncomingRayFlagsEXT", IncomingRayFlagsKHR, "uint", on_ray),
    of_ray("gl_PrimitiveID", PrimitiveId, "int", in_instance),
    of_ray("gl_InstanceID", InstanceId, "int", in_instance),
    of_ray("gl_InstanceCustomIndexEXT", InstanceCustomIndexKHR, "int", in_instance),
    of_ray("gl_GeometryIndexEXT", RayGeometryIndexKHR, "int", in_instance),
    of_ray("gl_ObjectRayOriginEXT", ObjectRayOriginKHR, "floatx3", in_instance),
    of_ray("gl_ObjectRayDirectionEXT", ObjectRayDirectionKHR, "floatx3", in_instance),
    of_ray("gl_ObjectToWorldEXT", ObjectToWorldKHR, "floatx4x3", in_instance),
    of_ray("gl_WorldToObjectEXT", WorldToObjectKHR, "floatx4x3", in_instance),
    stored_as("floatx4x3", of_ray("gl_ObjectToWorld3x4EXT", ObjectToWorldKHR, "floatx3x4", in_instance)),
    stored_as("floatx4x3", of_ray("gl_WorldToObject3x4EXT", WorldToObjectKHR, "floatx3x4", in_instance)),
    of_ray("gl_HitTEXT", RayTmaxKHR, "float", hit),
    of_ray("gl_HitKindEXT", HitKindKHR, "uint", hit),
    {"gl_CullMaskEXT", CullMaskKHR, "uint", in, on_ray, desktop_460, "EXT_ray_cull_mask"},
    {"gl_HitTriangleVertexPositionsEXT", recent::hit_triangle_vertex_positions, "floatx3", in, hit,
     desktop_460, "EXT_ray_tracing_position_fetch", no_capability, 3},

    of_ray_nv("gl_LaunchIDNV", LaunchIdKHR, "uintx3", ray_stages),
    of_ray_nv("gl_LaunchSizeNV", LaunchSizeKHR, "uintx3", ray_stages),
    of_ray_nv("gl_WorldRayOriginNV", WorldRayOriginKHR, "floatx3", on_ray),
    of_ray_nv("gl_WorldRayDirectionNV", WorldRayDirectionKHR, "floatx3", on_ray),
    of_ray_nv("gl_RayTminNV", RayTminKHR, "float", on_ray),
    of_ray_nv("gl_RayTmaxNV", RayTmaxKHR, "float", on_ray),
    of_ray_nv("gl_IncomingRayFlagsNV", IncomingRayFlagsKHR, "uint", on_ray),
    of_ray_nv("gl_InstanceCustomIndexNV", InstanceCustomIndexKHR, "int", in_instance),
    of_ray_nv("gl_ObjectRayOriginNV", ObjectRayOriginKHR, "floatx3", in_instance),
    of_ray_nv("gl_ObjectRayDirectionNV", ObjectRayDirectionKHR, "floatx3", in_instance),
    of_ray_nv("gl_ObjectToWorldNV", ObjectToWorldKHR, "floatx4x3", in_instance),
    of_ray_nv("gl_WorldToObjectNV", WorldToObjectKHR, "floatx4x3", in_instance),
    of_ray_nv("gl_HitTNV", RayTmaxKHR, "float", hit),
    of_ray_nv("gl_HitKindNV", HitKindKHR, "uint", hit),
    of_ray_nv("gl_PrimitiveID", PrimitiveId, "int", in_instance),
    of_ray_nv("gl_InstanceID", InstanceId, "int", in_instance),
    motion("gl_CurrentRayTimeNV", CurrentRayTimeNV, "float", on_ray),
    clusters("gl_ClusterIDNV", recent::cluster_id, "int"),
    micromaps("gl_HitMicroTriangleVertexPositionsNV", recent::hit_micro_positions, "floatx3", hit, 3),
    micromaps("gl_HitMicroTriangleVertexBarycentricsNV", recent::hit_micro_barycentrics, "floatx2", hit, 3),
    micromaps("gl_HitKindFrontFacingMicroTriangleNV", recent::front_facing_micro_triangle, "uint",
              ray_stages),
    micromaps("gl_HitKindBackFacingMicroTriangleNV", recent::back_facing_micro_triangle, "uint", ray_stages),
    spheres("gl_HitIsSphereNV", recent::hit_is_sphere, "bool"),
    spheres("gl_HitSpherePositionNV", recent::hit_sphere_position, "floatx3"),
    spheres("gl_HitSphereRadiusNV", recent::hit_sphere_radius, "float"),
    swept_spheres("gl_HitIsLSSNV", recent::hit_is_swept, "bool"),
    swept_spheres("gl_HitLSSPositionsNV", recent::hit_swept_positions, "floatx3", hit, 2),
    swept_spheres("gl_HitLSSRadiiNV", recent::hit_swept_radii, "float", hit, 2),
};

// A member's capability is declared only where the member is used.
constexpr BuiltInVariable per_vertex[] = {
    {"gl_Position", Position, "floatx4"},
    {"gl_PointSize", PointSize, "float"},
    {"gl_ClipDistance", ClipDistance, "float", in, 0, desktop, {}, Can::ClipDistance, unsized},
    {"gl_CullDistance", CullDistance, "float", in, 0, desktop_450, {}, Can::CullDistance, unsized},
};
constexpr BuiltInVariable per_primitive[] = {
    {"gl_PrimitiveID", PrimitiveId, "int"},
    {"gl_Layer", Layer, "int"},
    {"gl_ViewportIndex", ViewportIndex, "int"},
    {"gl_CullPrimitiveEXT", CullPrimitiveEXT, "bool"},
    {"gl_PrimitiveShadingRateEXT",
     PrimitiveShadingRateKHR,
     "int",
     out,
     0,
     {},
     "EXT_fragment_shading_rate",
     Can::FragmentShadingRateKHR},
};

struct BuiltInBlock {
  std::string_view instance;
  std::string_view name;
  Storage storage;
  Stages stages;
  std::span<const BuiltInVariable> members;
};

constexpr BuiltInBlock blocks[] = {
    {"", "gl_PerVertex", out, vert | tese | geom, per_vertex},
    {"gl_in", "gl_PerVertex", in, tesc | tese | geom, per_vertex},
    {"gl_out", "gl_PerVertex", out, tesc, per_vertex},
    {"gl_MeshVerticesEXT", "gl_MeshPerVertexEXT", out, mesh, per_vertex},
    {"gl_MeshPrimitivesEXT", "gl_MeshPerPrimitiveEXT", out, mesh, per_primitive},
};

constexpr BuiltInVariable work_group_size = of_workgroup("gl_WorkGroupSize", WorkgroupSize, "uintx3");

bool is_declared(const BuiltInVariable& row, const Dialect& dialect) {
  if (row.name == "gl_SubGroupSizeARB" && !dialect.is_vulkan) return false;  // It is a uniform there.
  if (row.built_in == first_color && dialect.version >= 420) return false;
  if (row.stages == vert && row.built_in != DrawIndex && row.capability == no_capability)
    return dialect.stage == Stage::vert && row.name.ends_with("Index") == dialect.is_vulkan;
  return dialect.is_in(row.stages) && dialect.has(row.since);
}

bool is_enabled(const BuiltInVariable& row, const Dialect& dialect) {
  return row.extension.index == Extension::none || dialect.has(row.extension);
}

Member member_for(Context& context, const BuiltInVariable& row, Storage storage) {
  const Dialect& dialect = context.dialect;
  Member member{.name = row.name, .type = type_in_signature(row.type)};
  if (row.length != 0)
    member.type = array_of(context.arena, member.type, {row.length == unsized ? 0u : row.length});
  Qualifiers& qualifiers = member.qualifiers;
  qualifiers.storage = storage;
  qualifiers.built_in = &row;
  qualifiers.flags = dialect.stage == Stage::frag ? row.flags : row.flags & ~flag::flat;
  if (dialect.obeys_precision() && member.type->basic != Basic::boolean)
    qualifiers.precision = dialect.is_es ? row.es_precision : row.desktop_precision;
  // These can change whenever the shader calls another.
  const bool is_of_subgroup =
      row.name.starts_with("gl_Sub") || row.built_in == WarpIDNV || row.built_in == SMIDNV;
  if ((is_of_subgroup && dialect.is_in(ray_stages & ~stages(Stage::rahit))) ||
      (row.name == "gl_RayTmaxEXT" && dialect.stage == Stage::rint))
    qualifiers.memory = memory::volatile_;
  return member;
}

Variable& add_variable(Context& context, const Member& declared) {
  Variable& variable = new_variable(context, declared.name, declared.type, declared.qualifiers, 0);
  if (variable.qualifiers.storage == out && context.dialect.is_in(vert | tesc | tese | geom)) {
    variable.qualifiers.set(Layout::xfb_buffer, 0);
    if (context.dialect.stage == Stage::geom) variable.qualifiers.set(Layout::stream, 0);
  }
  context.built_in_variables.push_back(&variable);
  size_arrayed_interface(context, variable);
  return variable;
}

Variable* find_declared(const Context& context, std::string_view name) {
  const auto found = std::ranges::find(context.built_in_variables, name, &Variable::name);
  return found != context.built_in_variables.end() ? *found : nullptr;
}

}  // namespace

Variable* find_built_in_variable(Context& context, std::string_view name) {
  const Dialect& dialect = context.dialect;
  if (Variable* known = find_declared(context, name)) return known;
  require(name != work_group_size.name || !dialect.is_in(workgroup_stages),
          "gl_WorkGroupSize before the size is declared");
  // Several extensions may bring one name.
  const BuiltInVariable* declared = nullptr;
  for (const BuiltInVariable& row : variables) {
    if (row.name == name && is_declared(row, dialect) && (!declared || !is_enabled(*declared, dialect)))
      declared = &row;
  }
  if (declared) {
    check_member_is_enabled(dialect, *declared);
    return &add_variable(context, member_for(context, *declared, declared->storage));
  }
  // GLSL 1.40 has no blocks for these.
  for (const BuiltInVariable& row : per_vertex) {
    if (row.name == name && dialect.version == 140 && dialect.stage == Stage::vert && dialect.has(row.since))
      return &add_variable(context, member_for(context, row, out));
  }
  if (Node* value = built_in_constant(context, name)) {
    Variable& constant = add_variable(context, {name, value->type, {value->traits}});
    constant.value = value;
    return &constant;
  }
  return find_built_in_block(context, name);
}

Variable* find_built_in_block(Context& context, std::string_view instance) {
  if (Variable* known = find_declared(context, instance)) return known;
  const Dialect& dialect = context.dialect;
  const auto* row = std::ranges::find(blocks, instance, &BuiltInBlock::instance);
  if (row == std::end(blocks) || !dialect.is_in(row->stages) || dialect.version == 140) return nullptr;
  Structure& block = context.arena.make(Structure{.name = row->name});
  block.qualifiers.storage = row->storage;
  block.qualifiers.flags = row->members.data() == per_primitive ? flag::per_primitive : 0;
  std::vector<Member> members;
  for (const BuiltInVariable& member : row->members) {
    if (dialect.has(member.since) && is_enabled(member, dialect))
      members.push_back(member_for(context, member, row->storage));
  }
  block.members = context.arena.copy<Member>(members);
  const Type* type = structure_type(context.arena, Basic::block, block);
  if (!instance.empty())
    type = array_of(context.arena, type,
                    {row->storage == in && dialect.stage != Stage::geom ? max_patch_vertices : 0});
  return &add_variable(context, {row->instance, type, block.qualifiers});
}

Symbol* declare_built_in_variable(Context& context, uint32_t token) {
  const std::string_view name = context.text_at(token);
  if (!name.starts_with("gl_")) return nullptr;
  Symbol symbol{.token = token, .variable = find_built_in_variable(context, name)};
  if (!symbol.variable) {
    Variable* block = std::ranges::count(per_vertex, name, &BuiltInVariable::name) != 0
                          ? find_built_in_block(context, "")
                          : nullptr;
    if (!block) return nullptr;
    const Member* member = block->type->structure->find(name);
    require(member != nullptr, "a member of gl_PerVertex that was not redeclared");
    symbol = {Symbol::Kind::member, token, block,
              static_cast<uint32_t>(member - block->type->structure->members.data())};
  }
  Symbol& added = context.arena.make(symbol);
  context.scopes.add_global(context.name_at(token), added);
  return &added;
}

void note_built_in_use(Context& context, Variable& variable) {
  if (const BuiltInVariable* row = variable.qualifiers.built_in;
      row && row->stages == mesh && row->length != 0) {
    const auto primitive = row->built_in == PrimitivePointIndicesEXT  ? ir::ExecutionMode::OutputPoints
                           : row->built_in == PrimitiveLineIndicesEXT ? ir::ExecutionMode::OutputLinesEXT
                                                                      : ir::ExecutionMode::OutputTrianglesEXT;
    require(context.shader.settings.output_primitive == primitive, "indices of another kind of primitive");
  }
  // glslang emits one that has an array even if only a function that is never called names it.
  if (!variable.is_used && variable.type->contains(holds::array) &&
      (variable.type->structure || variable.qualifiers.built_in->length == unsized))
    keep_global(context, variable);
}

void check_member_is_enabled(const Dialect& dialect, const BuiltInVariable& member) {
  require(is_enabled(member, dialect), "a built-in variable whose extension is not enabled");
  if (member.built_in != PointSize || !dialect.is_es || dialect.stage == Stage::vert) return;
  require(dialect.stage == Stage::geom
              ? dialect.has_any({"EXT_geometry_point_size", "OES_geometry_point_size"})
              : dialect.has_any({"EXT_tessellation_point_size", "OES_tessellation_point_size"}),
          "a built-in variable whose extension is not enabled");
}

void check_built_in_length(const BuiltInVariable& array, uint32_t length) {
  const bool is_distance = array.built_in == ClipDistance || array.built_in == CullDistance;
  require(is_distance ? length <= max_clip_distances : array.built_in != SampleMask || length <= 1,
          "a built-in array longer than its limit");
}

void update_work_group_size(Context& context) {
  Variable* variable = find_declared(context, work_group_size.name);
  require(!variable || !variable->is_used, "gl_WorkGroupSize before the size is declared");
  if (!variable) {
    variable = &add_variable(context, member_for(context, work_group_size, Storage::constant));
    keep_global(context, *variable);
  }
  const StageSettings& settings = context.shader.settings;
  const std::span<Scalar> size = context.arena.make_array<Scalar>(3);
  for (size_t axis = 0; axis < 3; ++axis) {
    size[axis] = {settings.local_size[axis].value_or(1)};
    variable->qualifiers.is_specialization |= settings.local_size_id[axis].has_value();
  }
  variable->value = make_constant(context, variable->type, size.data(), 0);
}

std::vector<std::string_view> built_in_variable_names(const Dialect& dialect) {
  std::vector<std::string_view> names;
  for (const BuiltInVariable& row : variables) {
    if (is_declared(row, dialect)) names.push_back(row.name);
  }
  for (const BuiltInVariable& row : per_vertex) {
    if (dialect.is_in(blocks[0].stages)) names.push_back(row.name);
  }
  return names;
}

}  // namespace baker::glsl
