// Finds the user's dxc, slangc or glslangValidator, and tells it from any other build of it.
#pragma once

#include <memory>

#include "compiler/options.hpp"
#include "compiler/source_text.hpp"
#include "support/file_stamp.hpp"
#include "support/hash.hpp"
#include "support/result.hpp"

namespace baker {

/// A part of an external compiler or, without a stamp, a place where one was looked for and not found.
struct CompilerFile {
  Path path;
  std::optional<FileStamp> stamp;
};

struct ExternalCompiler {
  Path path;              ///< Empty when there is none.
  Result<Hash> identity;  ///< Of its bytes, its libraries and its version. Or why it cannot be used.

  /// Set when a wrapper would not print a steady version. The identity then does not tell one compiler from
  /// another, so nothing that it compiles may be cached.
  std::optional<Error> unidentified;

  // The identity stays the same for as long as the members below do.
  std::vector<CompilerFile> files;
  std::vector<std::string> variables;  ///< The environment variables that chose those files.
  /// The command that prints its version, if the files may be only a wrapper around the real compiler.
  std::vector<std::string> version_command;
  Hash version;  ///< The fingerprint of its run.

  /// For a dxc that can be called in process: the libraries that the program would load, dxcompiler last.
  std::vector<Path> loadable_libraries;
};

/// Names the compiler in a job.
ExternalInput input_for(const ExternalCompiler& compiler);

/// An error if it cannot be used, or a warning if nothing that it makes can be cached.
std::vector<Diagnostic> diagnostics_about(const ExternalCompiler& compiler);

/// As "BAKER_DXC".
const char* variable_for(Compiler compiler);

/// The path in its variable, such as BAKER_DXC, or else on PATH. Empty when there is none.
Path locate_compiler(Compiler compiler);

/// The compiler as it is now. Its files are hashed again only when their stamps have changed, but a wrapper
/// is asked for its version each time. A failure is never remembered.
std::shared_ptr<const ExternalCompiler> find_compiler(Compiler compiler);

}  // namespace baker
