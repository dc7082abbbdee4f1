// Which files of an output folder are baker's own, and so may be removed.
#pragma once

#include "baker/output/index.hpp"
#include "baker/output/record.hpp"

namespace baker::output {

struct OwnedFile {
  std::string shader;
  std::string path;  ///< Relative to the folder.
  Hash content;
};

/// What an interrupted bake did not reach is left out, and so removed: its old file may be another program.
IndexShader entry_of(const config::Shader& shader, const ShaderRecord& record);

/// Those that either of the two names.
std::vector<OwnedFile> owned_files(const Index& index, const Record& record = {});

}  // namespace baker::output
