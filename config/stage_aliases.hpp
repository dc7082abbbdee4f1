// The names that a manifest takes for a stage besides its file extension: those of GLSL, Vulkan, Direct3D
// and Slang.
#pragma once

#include "support/shader_kinds.hpp"

namespace baker::config {

struct StageAlias {
  std::string_view name;
  Stage stage;
};

// clang-format off
inline constexpr StageAlias stage_aliases[] = {
    {"vertex", Stage::vert}, {"vs", Stage::vert},
    {"tesscontrol", Stage::tesc}, {"tessellationcontrol", Stage::tesc}, {"tcs", Stage::tesc},
    {"hull", Stage::tesc}, {"hs", Stage::tesc},
    {"tesseval", Stage::tese}, {"tessevaluation", Stage::tese}, {"tessellationevaluation", Stage::tese},
    {"tes", Stage::tese}, {"domain", Stage::tese}, {"ds", Stage::tese},
    {"geometry", Stage::geom}, {"gs", Stage::geom},
    {"fragment", Stage::frag}, {"fs", Stage::frag}, {"pixel", Stage::frag}, {"ps", Stage::frag},
    {"compute", Stage::comp}, {"cs", Stage::comp},
    {"amplification", Stage::task}, {"as", Stage::task},
    {"ms", Stage::mesh},
    {"raygen", Stage::rgen}, {"raygeneration", Stage::rgen},
    {"intersect", Stage::rint}, {"intersection", Stage::rint},
    {"anyhit", Stage::rahit},
    {"closest", Stage::rchit}, {"closesthit", Stage::rchit},
    {"miss", Stage::rmiss},
    {"callable", Stage::rcall},
    {"library", Stage::lib},
};
// clang-format on

/// Letter case, `_`, `-` and spaces are ignored, so `ClosestHit` and `closest_hit` are one name.
std::optional<Stage> parse_stage(std::string_view text);

}  // namespace baker::config
