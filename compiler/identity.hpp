#pragma once

#include <string>

#include "support/hash.hpp"

namespace baker {

/// Everything about this compiler that can change a result.
struct CompilerIdentity {
  std::string glslang;      ///< The version of the library that is loaded.
  std::string spirv_tools;  ///< The version of the library that is loaded.
  /// A hash of our sources, the SPIR-V grammar and the toolchain. See identity.cmake.
  std::string build;
  /// Whether builds of the same sources for other systems have the same `build`. The validator is then no
  /// part of a key, so a shared binary has passed that of the build that made it.
  bool is_portable = false;
};

const CompilerIdentity& compiler_identity();
/// The release in environment.yml, which the native front end and the table of predefined macros mirror.
bool has_pinned_glslang();

/// It is part of every key, but for those that have the next.
const Hash& compiler_identity_hash();
/// For results that glslang has no part in. In a portable build it lacks glslang's version.
const Hash& native_identity_hash();

/// For translations: that, and the SPIRV-Cross that is linked in.
const Hash& translator_identity_hash();

}  // namespace baker
