#pragma once

#include "compiler/translate/formats.hpp"
#include "compiler/translate/translate_job.hpp"

namespace baker::cross {

/// A module on its way to the language of another API.
struct Shader {
  const TranslateJob& job;
  Words words;
  Reflection reflection;  ///< Of the SPIR-V. It has the names, which an optimized module lacks.
  uint32_t version = 0;   ///< As `version_number` gives it.
  std::string target;     ///< For messages, as "GLSL ES 300".

  // The format's function fills these in.
  Reflection::Native native;
  std::string pdb;

  const TranslateOptions& options() const { return job.options; }
  std::unexpected<Diagnostic> refusal(std::string_view reason) const {
    return std::unexpected(Diagnostic{.message = fmt::format("cannot translate to {}: {}", target, reason)});
  }
};

}  // namespace baker::cross
