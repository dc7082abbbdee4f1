#include "support/shared_library.hpp"

#include "support/windows/win32.hpp"

namespace baker {

Result<SharedLibrary> SharedLibrary::load_file(const Path& path) {
  // The flag has the libraries that it needs looked for beside it, and not beside baker.
  const HMODULE handle =
      ::LoadLibraryExW(win32::extended(path).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (handle == nullptr) return fail("cannot load {}: {}", path, win32::describe(win32::last_error()));
  return SharedLibrary(handle);
}

void* SharedLibrary::symbol(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace baker
