// The formats in which a shader's code can be written. To add one, write its function in a file of this
// folder and give it a row below. The manifest's `format`, the cache, the output folder, packs and the daemon
// follow.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compiler/options.hpp"
#include "support/format_versions.hpp"
#include "support/result.hpp"

namespace baker {

namespace cross {

struct Shader;
using Code = std::expected<std::string, Diagnostic>;

Code to_msl(Shader& shader);
Code to_glsl(Shader& shader);
Code to_hlsl(Shader& shader);
Code to_dxil(Shader& shader);

}  // namespace cross

struct OutputFormat {
  std::string_view name;
  std::string_view extension;  ///< Of its files, without the dot.
  /// Makes the code from validated SPIR-V, for a format that has the same interface.
  Result<std::string> (*from_spirv)(std::span<const uint32_t> words) = nullptr;
  /// The same for the language of another API, which also has a row in support/format_versions.hpp.
  cross::Code (*for_api)(cross::Shader& shader) = nullptr;
};

inline constexpr const char* spirv_assembly_format = "spvasm";
Result<std::string> to_spirv_assembly(std::span<const uint32_t> words);

inline constexpr OutputFormat output_formats[] = {
    {spirv_format, "spv"},
    {spirv_assembly_format, "spvasm", to_spirv_assembly},
    {dxil_format, "dxil", nullptr, cross::to_dxil},
    {hlsl_format, "hlsl", nullptr, cross::to_hlsl},
    {glsl_format, "glsl", nullptr, cross::to_glsl},
    {essl_format, "glsl", nullptr, cross::to_glsl},
    {msl_format, "metal", nullptr, cross::to_msl},
};

inline constexpr auto format_names = [] {
  std::array<std::string_view, std::size(output_formats)> names;
  std::ranges::transform(output_formats, names.begin(), &OutputFormat::name);
  return names;
}();

constexpr FormatId format_id(std::string_view name) {
  return static_cast<FormatId>(std::ranges::find(format_names, name) - format_names.begin());
}

/// The file extension for an artifact of any format, and the reverse. An unknown one is returned as it is.
std::string_view extension_of(std::string_view format);
std::string_view format_with_extension(std::string_view extension);

/// Null for an unknown one.
const OutputFormat* find_format(std::string_view name);

}  // namespace baker
