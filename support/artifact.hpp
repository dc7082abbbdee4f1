// What a step makes: bytes in a named format. The compiler, the cache and the outputs share these types.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "support/hash.hpp"

namespace baker {

// Formats are named by text, so that the cache, a remote or a pack can carry one that it has never heard of.
// These four are what a compile gives; compiler/translate/ has the others.
inline constexpr const char* spirv_format = "spirv";
inline constexpr const char* dxil_format = "dxil";
inline constexpr const char* reflection_format = "reflection";
inline constexpr const char* pdb_format = "pdb";  ///< DXIL's debug information.

constexpr bool is_code(std::string_view format) {
  return format != reflection_format && format != pdb_format;
}

/// In a list of artifacts each format comes once, and the first is the shader's code.
struct Artifact {
  std::string format;
  std::string bytes;

  bool operator==(const Artifact&) const = default;
};

/// An artifact whose bytes are elsewhere.
struct ArtifactRef {
  std::string format;
  Hash content;  ///< `hash_bytes` of the bytes.

  bool operator==(const ArtifactRef&) const = default;
};

/// The artifact of that format in a list of either kind, or null.
template <class List>
const typename List::value_type* find_artifact(const List& artifacts, std::string_view format) {
  const auto found = std::ranges::find(artifacts, format, &List::value_type::format);
  return found != artifacts.end() ? &*found : nullptr;
}

}  // namespace baker
