#pragma once

#include <string>
#include <utility>

#include "compiler/backend.hpp"
#include "compiler/translate/options.hpp"
#include "support/diagnostic.hpp"
#include "support/shader_kinds.hpp"

namespace baker {

enum class Warnings : uint8_t { show, hide, as_errors };

inline void apply_warning_policy(Warnings policy, std::vector<Diagnostic>& diagnostics) {
  bool is_warning = false;  // A note shares the fate of the message before it.
  for (Diagnostic& each : std::exchange(diagnostics, {})) {
    if (each.severity != Severity::note) is_warning = each.severity == Severity::warning;
    if (policy == Warnings::as_errors && each.severity == Severity::warning) each.severity = Severity::error;
    if (policy != Warnings::hide || !is_warning) diagnostics.push_back(std::move(each));
  }
}

/// The lowest binding for each kind of resource, as glslc's `-f...-binding-base` flags give it.
struct BindingBases {
  uint32_t image = 0;
  uint32_t sampler = 0;
  uint32_t texture = 0;
  uint32_t ubo = 0;
  uint32_t ssbo = 0;
  uint32_t uav = 0;

  bool operator==(const BindingBases&) const = default;
};

struct ResourceLimit {
  std::string name;
  int32_t value = 0;

  bool operator==(const ResourceLimit&) const = default;
};

struct ForcedVersion {
  uint32_t number = 0;
  std::string profile;  ///< As `#version` spells it, or empty.

  bool operator==(const ForcedVersion&) const = default;
};

/// What is added to the registers of one kind in one space.
struct SpaceShift {
  uint32_t space = 0;
  char kind = 'b';  ///< As in `register(b0)`.
  uint32_t shift = 0;

  auto operator<=>(const SpaceShift&) const = default;
};

enum class MatrixLayout : uint8_t { row_major, column_major };
enum class BufferLayout : uint8_t { gl, dx, scalar };
enum class HlslVersion : uint8_t { v2016, v2017, v2018, v2021, v202x };

// Each list is in the order of its enumeration.
inline constexpr std::string_view matrix_layout_names[] = {"row_major", "column_major"};
inline constexpr std::string_view buffer_layout_names[] = {"gl", "dx", "scalar"};
inline constexpr std::string_view hlsl_version_names[] = {"2016", "2017", "2018", "2021", "202x"};

constexpr std::string_view name_of(MatrixLayout layout) {
  return matrix_layout_names[static_cast<size_t>(layout)];
}
constexpr std::string_view name_of(BufferLayout layout) {
  return buffer_layout_names[static_cast<size_t>(layout)];
}
constexpr std::string_view name_of(HlslVersion version) {
  return hlsl_version_names[static_cast<size_t>(version)];
}

/// The finer settings of a front end. Most stand for the flag of glslc with a like name.
struct FrontEndOptions {
  BindingBases bases;
  bool invert_y = false;
  bool hlsl_16bit_types = false;
  std::string shader_model;  ///< As "6.2", for dxc and slangc. Empty for the lowest that will do.

  // For the glslang inside baker alone, except for `spirv_minor`.
  bool hlsl_iomap = false;
  bool hlsl_offsets = false;
  bool hlsl_functionality1 = false;
  bool combine_samplers = false;
  bool nan_clamp = false;
  std::optional<uint32_t> spirv_minor;  ///< SPIR-V 1.N, in place of the target's own version.
  std::optional<ForcedVersion> version;
  std::vector<std::string> register_bindings;  ///< Register, set and binding, over and over.
  std::vector<ResourceLimit> limits;

  // For HLSL and Slang. Where one is empty, the compiler's own default holds.
  std::optional<MatrixLayout> matrix_layout;
  std::vector<SpaceShift> space_shifts;  ///< Sorted, with each space and kind once.
  std::optional<BufferLayout> buffer_layout;
  std::optional<HlslVersion> hlsl_version;
  std::vector<std::string> spirv_extensions;  ///< Those that dxc may use.
  bool pdb = false;
  std::vector<std::string> slang_capabilities;
  std::vector<std::string> compiler_args;

  /// Emit NonSemantic.Shader.DebugInfo.100. See `resolve_full_debug` for the options that this overrides.
  bool full_debug = false;

  bool operator==(const FrontEndOptions&) const = default;
};

/// What compiles GLSL. `automatic` is the native front end, with glslang for what that declines.
enum class FrontEndChoice : uint8_t { automatic, native, glslang };
inline constexpr std::string_view front_end_names[] = {"auto", "native", "glslang"};

/// A position in `output_formats`, the table in translate/formats.hpp.
enum class FormatId : uint8_t { spirv };

/// Everything besides the source that decides a compile's result. Keys are made from all of its fields.
struct CompileOptions {
  Stage stage = Stage::vert;
  Target target = Target::vulkan1_0;
  std::string entry = "main";  ///< Its name in the binary, and in the source. But GLSL's is always `main`.
  bool auto_bind = false;
  bool auto_locations = false;
  Warnings warnings = Warnings::show;
  /// Its `debug` holds for the front end too. Where its `target` is empty, the one above is used.
  BackendOptions backend;
  Language language = Language::glsl;
  Compiler compiler = Compiler::glslang;
  FrontEndOptions front;
  bool checks_entry_point = true;  ///< That a SPIR-V source has the stage and the entry above.
  /// Any other format is a step of its own, so the engine resets this and `translate` before it makes a
  /// compile's key.
  FormatId format = FormatId::spirv;
  FrontEndChoice front_end = FrontEndChoice::automatic;
  TranslateOptions translate;

  bool is_external() const { return compiler != Compiler::glslang && !is_spirv(language); }
  /// Whether `front_end` has an effect.
  bool chooses_front_end() const { return language == Language::glsl && !is_external(); }

  bool operator==(const CompileOptions&) const = default;
};

}  // namespace baker
