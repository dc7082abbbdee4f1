// The files that slangc says it has read.
#pragma once

#include "compiler/frontend/external_arguments.hpp"
#include "support/path.hpp"

namespace baker {

/// The canonical paths in the dependency file that slangc has left in `folder`, if there is one. Slang's own
/// standard modules are left out.
std::vector<Path> listed_dependencies(const Path& folder);

struct SlangDependencies {
  std::vector<Path> files;         ///< After a failure, only those that its messages name.
  std::vector<Diagnostic> errors;  ///< Empty unless it failed.
};

/// Has slangc compile the user's own files, whose paths start at `root`. It lists nothing without a compile.
SlangDependencies ask_slangc_for_dependencies(const SourceText& source, const CompileOptions& options,
                                              const Path& root);

}  // namespace baker
