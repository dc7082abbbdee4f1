#include "compiler/identity.hpp"

#include <spirv-tools/libspirv.h>

#include "compiler/frontend/glslang.hpp"
#include "support/serialize.hpp"

namespace baker {

const CompilerIdentity& compiler_identity() {
  static const CompilerIdentity identity{
      .glslang = glslang_version(), .spirv_tools = spvSoftwareVersionDetailsString(), .build =
#include "compiler/build_hash.inc"
  };
  return identity;
}

const Hash& compiler_identity_hash() {
  static const Hash hash = hash_bytes(serialize(compiler_identity()));
  return hash;
}

}  // namespace baker
