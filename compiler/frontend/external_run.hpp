// One run of one of the user's compilers.
#pragma once

#include "compiler/frontend/external_arguments.hpp"

namespace baker {

struct ExternalRun {
  /// What it printed, with the names of its copies of the files. A failure that it did not explain is the one
  /// error.
  std::vector<Diagnostic> diagnostics;
  std::string product;  ///< Empty after an error.
  std::string pdb;
};

/// dxc is called in this process where it can be. Otherwise the program runs in a folder that has only the
/// source.
ExternalRun run_external(const SourceText& source, const CompileOptions& options, const ExternalTask& task);

}  // namespace baker
