#include "support/shared_library.hpp"

#include <dlfcn.h>

#include "support/posix/kernel.hpp"

namespace baker {

Result<SharedLibrary> SharedLibrary::load(std::string_view name, int abi_version) {
  const std::string file = posix::versioned_library_name(name, abi_version);
  void* handle = ::dlopen(file.c_str(), RTLD_LAZY);
  if (handle == nullptr) return fail("{} is not installed", file);
  return SharedLibrary(handle);
}

Result<SharedLibrary> SharedLibrary::load_file(const Path& path) {
  void* handle = ::dlopen(path.c_str(), RTLD_LAZY);
  if (handle == nullptr) return fail("cannot load {}", path);
  return SharedLibrary(handle);
}

void* SharedLibrary::symbol(const char* name) const { return ::dlsym(handle_, name); }

}  // namespace baker
