#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/token_stream.hpp"
#include "support/hash.hpp"

namespace baker {

/// Every front end's message about a missing include is put in these words, and the header's name follows.
inline constexpr const char* missing_include = "Cannot find or open include file ";

struct OriginalFile {
  std::string name;
  std::string text;  ///< With no byte order mark, and LF for every line ending.

  bool operator==(const OriginalFile&) const = default;
};

/// Which external compiler is meant, and what it needs if it is to preprocess for itself.
struct ExternalInput {
  Hash identity;  ///< Of the compiler that the key was made for.
  bool is_cacheable = true;
  std::vector<OriginalFile> files;
  std::vector<std::string> defines;  ///< As "NAME=value".
  std::vector<std::string> include_dirs;

  bool operator==(const ExternalInput&) const = default;
};

/// A shader whose front end needs no file besides it.
struct SourceText {
  std::string name;  ///< Of the main file.
  std::string code;  ///< SPIR-V, its assembly, or text for glslang. It is empty if there are tokens.
  std::vector<OriginalFile> originals;    ///< The files read, main file first; only in debug builds.
  std::optional<ExternalInput> external;  ///< If it has files, they take the place of code and tokens.
  TokenStream tokens;                     ///< What our preprocessor made of GLSL or HLSL.
  std::vector<std::string> macros;        ///< As "NAME=value"; only for full debug information.

  /// Whether an external compiler is to read `text()`, and no file.
  bool is_preprocessed() const { return !tokens.files.empty() || !code.empty(); }

  /// What glslang reads. Its `#line` directives make messages name the real file and line.
  std::string text() const { return code.empty() ? tokens.text() : code; }

  bool operator==(const SourceText&) const = default;
};

}  // namespace baker
