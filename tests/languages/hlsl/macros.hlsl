// What dxc's preprocessor does differently from GLSL's.
#define HEADER "headers/outer.hlsli"
#include HEADER
#include "headers/outer.hlsli"
#if __has_include("absent.hlsli") || !__has_include("headers/outer.hlsli")
wrong_header
#endif
#if true && 0xFFFFFFFF + 1 > 0 && (1 << 40) && -1 < 0 && !(-1 < 0u) && 'a' == 97 && (UNKNOWN ? 0 : 1)
wide_arithmetic
#endif
#define LOG(format, ...) print(format, ## __VA_ARGS__) #__VA_ARGS__
LOG(1) LOG(1, 2,  "three")
#define GLUE(a, b) a##b
#define SLOT 3
#define REGISTER(kind, slot) register(GLUE(kind, slot))
GLUE(t, SLOT) REGISTER(t, SLOT) GLUE(, alone) GLUE(1., 5h)
#define SELF SELF + 1
SELF __LINE__ __COUNTER__ __COUNTER__
#pragma pack_matrix(row_major)
// A comment goes on \
after a backslash.
__hlsl_dx_compiler __spirv__ __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR __SHADER_TARGET_STAGE
__SHADER_STAGE_PIXEL __SHADER_STAGE_MESH __HLSL_VERSION __DXC_VERSION_MINOR __cplusplus GL_core_profile
