// The enumerations that config/ and compiler/ share. They live here because neither may include the other.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace baker {

enum class Stage : uint8_t {
  vert,
  tesc,
  tese,
  geom,
  frag,
  comp,
  task,
  mesh,
  rgen,
  rint,
  rahit,
  rchit,
  rmiss,
  rcall,
  lib  ///< All the entry points of a source, in one binary.
};
enum class Target : uint8_t { vulkan1_0, vulkan1_1, vulkan1_2, vulkan1_3, vulkan1_4, opengl4_5, dxil };
enum class Language : uint8_t { glsl, hlsl, slang, spirv, spirv_assembly };
/// The first is the library inside baker. The others are external compilers.
enum class Compiler : uint8_t { glslang, dxc, slangc, glslang_validator };
enum class Optimize : uint8_t { none, size, performance };

// Each list is in the order of its enumeration. A stage's name, but for "lib", is also its file extension.
inline constexpr std::string_view stage_names[] = {"vert",  "tesc",  "tese",  "geom",  "frag",
                                                   "comp",  "task",  "mesh",  "rgen",  "rint",
                                                   "rahit", "rchit", "rmiss", "rcall", "lib"};
inline constexpr std::span glsl_stage_names = std::span(stage_names).first<14>();
inline constexpr std::string_view target_names[] = {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3",
                                                    "vulkan1.4", "opengl4.5", "dxil"};
inline constexpr std::span spirv_target_names = std::span(target_names).first<6>();
inline constexpr std::string_view language_names[] = {"glsl", "hlsl", "slang", "spirv", "spvasm"};
inline constexpr std::string_view compiler_names[] = {"glslang", "dxc", "slangc", "glslangValidator"};
inline constexpr std::string_view optimize_names[] = {"none", "size", "performance"};

constexpr std::string_view name_of(Stage stage) { return stage_names[static_cast<size_t>(stage)]; }
constexpr std::string_view name_of(Target target) { return target_names[static_cast<size_t>(target)]; }
constexpr std::string_view name_of(Optimize goal) { return optimize_names[static_cast<size_t>(goal)]; }

constexpr std::string_view name_of(Language language) {
  return language_names[static_cast<size_t>(language)];
}
constexpr std::string_view name_of(Compiler compiler) {
  return compiler_names[static_cast<size_t>(compiler)];
}

constexpr bool is_spirv(Language language) { return language >= Language::spirv; }

/// Whether dxc compiles the stage as a library.
constexpr bool is_in_library(Stage stage) { return stage >= Stage::rgen; }

constexpr Language language_of_file(std::string_view path) {
  if (path.ends_with(".hlsl") || path.ends_with(".ush") || path.ends_with(".usf")) return Language::hlsl;
  if (path.ends_with(".slang")) return Language::slang;
  if (path.ends_with(".spv")) return Language::spirv;
  return path.ends_with(".spvasm") ? Language::spirv_assembly : Language::glsl;
}

constexpr Compiler usual_compiler(Language language, Target target) {
  if (language == Language::slang) return Compiler::slangc;
  return target == Target::dxil ? Compiler::dxc : Compiler::glslang;
}

/// Why these cannot go together, or nothing. SPIR-V needs no compiler, so any will do for it.
constexpr std::string_view conflict_between(Language language, Compiler compiler, Target target) {
  const bool is_glslang = compiler == Compiler::glslang || compiler == Compiler::glslang_validator;
  if (target == Target::dxil && (is_glslang || is_spirv(language))) return "only dxc and slangc make DXIL";
  if (is_spirv(language)) return {};
  if (language == Language::slang && compiler != Compiler::slangc) return "only slangc compiles Slang";
  if (language == Language::glsl && !is_glslang) return "only glslang and glslangValidator compile GLSL";
  if (target == Target::opengl4_5 && !is_glslang) return "dxc and slangc have no OpenGL target";
  return {};
}

/// For example `parse_name<Stage>(stage_names, "frag")`.
template <class Enum, size_t count>
constexpr std::optional<Enum> parse_name(const std::string_view (&names)[count], std::string_view name) {
  for (size_t index = 0; index < count; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

/// `extension` has no dot. A file that ends in .lib, or in .lib.hlsl, is no shader.
constexpr std::optional<Stage> stage_of_extension(std::string_view extension) {
  return extension == name_of(Stage::lib) ? std::nullopt : parse_name<Stage>(stage_names, extension);
}

}  // namespace baker
