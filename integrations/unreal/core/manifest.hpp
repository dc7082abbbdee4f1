// From what the engine says of its shaders to a manifest.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "generated_includes.hpp"
#include "paths.hpp"

namespace baker::unreal {

/// Wave operations need no member: the manifest's target, Vulkan 1.2, always has them.
struct CompilerFlags {
  bool has_16bit_types = false;
  std::string shader_model{};  ///< As "6.6". Empty for the lowest that the stage allows.
  int hlsl_version = 0;        ///< As 2021. Zero for the compiler's default.
};

struct Permutation {
  int32_t id = 0;  ///< The engine's. It becomes a label, and is never worked out here.
  std::map<std::string, std::string> defines;  ///< The platform's macros too.
  CompilerFlags flags{};
  std::shared_ptr<const Includes> includes{};  ///< The generated ones, or null. Permutations may share them.
};

struct ShaderType {
  std::string name;
  std::string virtual_file;
  std::string entry;
  std::string stage;                      ///< As a manifest names it, or empty for one that it lacks.
  std::vector<Permutation> permutations;  ///< The live ones.
  bool has_unread_defines = false;        ///< The engine did not give the defines of some permutation.
  bool may_have_equal_defines = false;    ///< The user knows that no define tells its permutations apart.
};

/// What a shader needs to include the engine's headers. Paths are the editor's.
struct EngineHeaders {
  std::vector<Mapping> folders;  ///< Such as /Engine, and those of the engine's plugins.
  std::string saved_folder;      ///< The project's.

  /// A manifest outside the Saved folder may be committed, so it gets no part of the engine.
  bool apply_to(const std::string& manifest_folder) const {
    return !saved_folder.empty() && is_within(saved_folder, manifest_folder);
  }
};

struct Manifest {
  std::string text;
  size_t shaders = 0;
  size_t permutations = 0;
  std::vector<std::string> left_out;  ///< A sentence for each of the project's shaders that cannot be in it.
  /// A sentence for each shader whose defines cannot be trusted. Every check of the manifest fails on these.
  std::vector<std::string> errors{};
  Files files{};  ///< The manifest names these, so write them first.
};

/// Makes a manifest for `folder`. The engine's own shaders are skipped. Each define that differs between
/// permutations becomes an axis. With `engine`, it also mounts the engine's folders and the generated
/// includes.
Manifest make_manifest(const Paths& paths, const std::string& folder, std::vector<ShaderType> shaders,
                       const EngineHeaders& engine = {});

}  // namespace baker::unreal
