#pragma once

#include <string>
#include <vector>

namespace baker {

struct OriginalFile {
  std::string name;
  std::string text;  ///< With no byte order mark, and LF for every line ending.

  bool operator==(const OriginalFile&) const = default;
};

/// A preprocessed shader. The front end needs no file besides it.
struct SourceText {
  std::string name;  ///< Of the main file.
  std::string code;  ///< With `#line` directives, so that messages name the real file and line.
  std::vector<OriginalFile> originals;  ///< The files read, main file first; only in debug builds.

  bool operator==(const SourceText&) const = default;
};

}  // namespace baker
