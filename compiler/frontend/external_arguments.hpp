#pragma once

#include <string>
#include <vector>

#include "compiler/options.hpp"
#include "compiler/source_text.hpp"

namespace baker {

/// In the folder where an external compiler runs.
inline constexpr const char* preprocessed_file = "preprocessed.hlsl";
inline constexpr const char* pdb_folder = "pdb@";
inline constexpr const char* dependency_file = "dependencies@";

/// What one run of an external compiler is to make.
struct ExternalTask {
  enum class Product : uint8_t {
    binary,
    unlegalized_spirv,  ///< dxc's module, before it has run any of spirv-opt's passes.
    preprocessed_text,
  };

  Product product = Product::binary;
  std::string only_export;  ///< The one function that a DXIL library is to have. Empty for all.
};

/// As "ps".
std::string_view dxc_profile_of(Stage stage);
/// As "6_2".
std::string shader_model_of(const CompileOptions& options);

/// The arguments with which `options.compiler` compiles `source` into the file `output`. If that is empty,
/// they name no output.
std::vector<std::string> external_arguments(const SourceText& source, const CompileOptions& options,
                                            const std::string& output, const ExternalTask& task = {});

}  // namespace baker
