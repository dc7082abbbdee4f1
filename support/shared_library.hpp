// Libraries that are loaded only when they are needed, so that other runs start faster.
#pragma once

#include <string_view>

#include "support/path.hpp"
#include "support/result.hpp"

namespace baker {

/// The library stays loaded until the process ends.
class SharedLibrary {
 public:
  /// Builds the file name as the system does: "curl" and 4 give libcurl.so.4 on Linux. It is not defined on
  /// Windows, where baker links its dependencies statically.
  static Result<SharedLibrary> load(std::string_view name, int abi_version);
  /// `path` is absolute.
  static Result<SharedLibrary> load_file(const Path& path);

  /// Null if the library has no such function.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  void* symbol(const char* name) const;

  void* handle_;
};

}  // namespace baker
