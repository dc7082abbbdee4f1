#include "compiler/identity.hpp"

#include <spirv-tools/libspirv.h>

#include "compiler/frontend/glslang.hpp"
#include "support/serialize.hpp"

namespace baker {

const CompilerIdentity& compiler_identity() {
  constexpr const char* build =
#include "compiler/build_hash.inc"
      ;
  static const CompilerIdentity identity{glslang_version(), spvSoftwareVersionDetailsString(), build,
                                         BAKER_PORTABLE_IDENTITY};
  return identity;
}

bool has_pinned_glslang() { return glslang_release() == GlslangRelease{16, 6, 0}; }

const Hash& compiler_identity_hash() {
  static const Hash hash = hash_bytes(serialize(native_identity_hash(), compiler_identity().glslang));
  return hash;
}

const Hash& native_identity_hash() {
  const CompilerIdentity& identity = compiler_identity();
  static const Hash hash = hash_bytes(identity.is_portable ? identity.build : serialize(identity));
  return hash;
}

const Hash& translator_identity_hash() {
  constexpr std::string_view spirv_cross =
#include "compiler/spirv_cross_hash.inc"
      ;
  static const Hash hash = hash_bytes(serialize(native_identity_hash(), std::string(spirv_cross)));
  return hash;
}

}  // namespace baker
