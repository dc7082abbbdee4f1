// Calls dxcompiler in this process, which saves starting the program dxc and writing files for it.
#pragma once

#include <optional>
#include <span>

#include "compiler/frontend/external_identity.hpp"
#include "support/process.hpp"

namespace baker {

struct LibraryRun {
  Finished finished;  ///< As the program would have ended.
  std::string product;
};

/// `words` are the program's arguments, and `text` includes nothing. The result is empty if the program must
/// be run instead. A library cannot be unloaded safely, so a process calls only the first dxc that it is
/// given.
std::optional<LibraryRun> run_dxc_library(const ExternalCompiler& dxc, std::span<const std::string> words,
                                          std::string_view text);

}  // namespace baker
