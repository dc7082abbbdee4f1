#include "compiler/source/dxc_macros.hpp"

#include <algorithm>

#include "compiler/frontend/external_arguments.hpp"

namespace baker::source {
namespace {

struct ShaderKind {
  std::string_view macro;
  std::string_view profile;
  std::string_view number;
};

constexpr ShaderKind shader_kinds[] = {
    {"__SHADER_STAGE_PIXEL", "ps", "0"},         {"__SHADER_STAGE_VERTEX", "vs", "1"},
    {"__SHADER_STAGE_GEOMETRY", "gs", "2"},      {"__SHADER_STAGE_HULL", "hs", "3"},
    {"__SHADER_STAGE_DOMAIN", "ds", "4"},        {"__SHADER_STAGE_COMPUTE", "cs", "5"},
    {"__SHADER_STAGE_LIBRARY", "lib", "6"},      {"__SHADER_STAGE_MESH", "ms", "13"},
    {"__SHADER_STAGE_AMPLIFICATION", "as", "14"}};

/// Headers that are shared with C++ and with other shader compilers test these.
constexpr std::string_view never_defined[] = {"__cplusplus", "__SLANG__", "__SLANG_COMPILER__",
                                              "__CUDACC__",  "__PSSL__",  "__VA_ARGS__"};

}  // namespace

std::optional<std::string> known_dxc_macro(std::string_view name, const CompileOptions& options) {
  if (std::ranges::count(never_defined, name) != 0) return "";
  if (name == "__hlsl_dx_compiler") return "1";
  if (name == "__spirv__") return options.target == Target::dxil ? "" : "1";
  for (const auto& [macro, profile, number] : shader_kinds) {
    if (name == macro || (name == "__SHADER_TARGET_STAGE" && profile == dxc_profile_of(options.stage)))
      return std::string(number);
  }
  const std::string model = shader_model_of(options);
  if (name == "__SHADER_TARGET_MAJOR" && model.starts_with("6_")) return "6";
  if (name == "__SHADER_TARGET_MINOR" && model.starts_with("6_")) return model.substr(2);
  if (name == "__HLSL_VERSION" && options.front.hlsl_version && options.front.compiler_args.empty())
    return std::string(name_of(*options.front.hlsl_version));
  return std::nullopt;
}

}  // namespace baker::source
