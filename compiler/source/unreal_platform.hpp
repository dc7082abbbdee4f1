// A stand-in for the one engine header that Unreal asks every shader to include. It owes nothing to Epic's
// file: it has the names that shaders commonly use, with the values of a desktop at shader model 5.
#pragma once

#include <string_view>

namespace baker::source {

inline constexpr std::string_view unreal_platform_path = "/Engine/Public/Platform.ush";

inline constexpr std::string_view unreal_platform_text = R"(#pragma once

#define UNROLL [unroll]
#define UNROLL_N(count) [unroll(count)]
#define LOOP [loop]
#define BRANCH [branch]
#define FLATTEN [flatten]
#define ALLOW_UAV_CONDITION
#define EARLYDEPTHSTENCIL [earlydepthstencil]

#define FEATURE_LEVEL_ES3_1 2
#define FEATURE_LEVEL_SM5 4
#define FEATURE_LEVEL_SM6 5
#ifndef FEATURE_LEVEL
#define FEATURE_LEVEL FEATURE_LEVEL_SM5
#endif
#ifndef COMPILER_HLSL
#define COMPILER_HLSL 1
#endif
)";

}  // namespace baker::source
