// The step after a compile, which turns its SPIR-V into another of the formats in formats.hpp.
#pragma once

#include <expected>

#include "compiler/options.hpp"
#include "compiler/source_text.hpp"
#include "support/artifact.hpp"

namespace baker {

/// How an HLSL source's registers were made bindings, so that a translation can get them back.
struct RegisterShifts {
  BindingBases bases;
  std::vector<SpaceShift> by_space;
};

/// How dxc is to compile the translated HLSL.
struct DxcSettings {
  ExternalInput compiler;
  bool optimizes = true;
  bool debug = false;
  bool pdb = false;
};

/// Its key is made from all its fields, with the hashes of the inputs in the place of their bytes.
struct TranslateJob {
  std::string format;
  std::vector<Artifact> inputs;  ///< The artifacts of a compile.
  TranslateOptions options;
  Language language = Language::glsl;  ///< Of the source.
  RegisterShifts shifts;
  std::optional<DxcSettings> dxc;  ///< Only for DXIL.
};

/// The inputs with the SPIR-V replaced by its translation, and a reflection that has the new bindings.
std::expected<std::vector<Artifact>, std::vector<Diagnostic>> translate(const TranslateJob& job);

}  // namespace baker
