#pragma once

#include <string>

#include "support/hash.hpp"

namespace baker {

/// What tells this compiler from one that might write other bytes. It is part of every key.
struct CompilerIdentity {
  std::string glslang;      ///< The version of the library that is loaded.
  std::string spirv_tools;  ///< The same.
  /// Of our sources in compiler/ and support/, the SPIR-V grammar and the libraries built against.
  std::string build;
};

const CompilerIdentity& compiler_identity();
const Hash& compiler_identity_hash();

}  // namespace baker
