// What the source stage is asked, and what it answers.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/external_identity.hpp"
#include "compiler/options.hpp"
#include "support/diagnostic.hpp"
#include "support/hash.hpp"
#include "support/result.hpp"

namespace baker {

inline constexpr size_t max_source_bytes = size_t{32} << 20;

struct FileContent {
  std::string bytes;
  /// Equal for all paths to one file, such as its real path. Only `#pragma once` looks at it.
  std::string identity;
};

class FileProvider {
 public:
  virtual ~FileProvider() = default;
  /// Empty when there is no file at `path` (a folder is none); an error when one cannot be read.
  /// A `Preprocessor` asks once for each path, and never from two threads at a time.
  virtual Result<std::optional<FileContent>> read(const std::string& path) = 0;
  /// For a message about a missing file: the path that differs from its only in letter case, if one exists.
  virtual std::optional<std::string> in_other_case(const std::string& /*path*/) { return std::nullopt; }
  /// Where relative paths start, for a compiler that is asked which files it reads.
  virtual std::string folder() const { return "."; }
  /// The sorted names in a folder, of which there are none if it is missing.
  virtual std::vector<std::string> names_in(const std::string& /*folder*/) { return {}; }
};

struct MacroDefinition {
  std::string name;  ///< May carry parameters, as in `SQUARE(x)`.
  /// Empty for a macro that only other permutations define. Requests share their work when they list
  /// the same names in the same order.
  std::optional<std::string> value;
};

/// Includes that start with `prefix`, such as "/Plugin/Water", are looked up in `folder`.
struct IncludeMount {
  std::string prefix;
  std::string folder;
};

/// Text that stands in for a file when the `FileProvider` has none at `path`.
struct BuiltinFile {
  std::string path;
  std::string text;
};

/// Paths go to the `FileProvider` as they are, and into messages and debug information: keep them relative.
struct SourceRequest {
  std::string path;
  std::vector<MacroDefinition> defines;  ///< The last of a name wins.
  std::vector<std::string> include_dirs;
  std::vector<IncludeMount> mounts;
  /// Drop the functions that the entry point cannot reach. Ignored in debug builds and with warnings as
  /// errors.
  bool prune = false;
  std::vector<BuiltinFile> builtin_files;
  bool ignores_stage_pragma =
      false;  ///< As glslc does after `-fshader-stage`, even if the pragma is invalid.
  bool leaves_preprocessing_to_dxc = false;
};

struct FileRead {
  std::string path;
  Hash content;  ///< `hash_bytes` of what the provider gave.
};

/// How the source used one of the request's macros.
struct MacroUse {
  uint32_t define = 0;      ///< An index into the request's `defines`.
  bool value_read = false;  ///< Expanded, in code or in an `#if`; or it would have been, if defined.
  /// By `#ifdef`, `#ifndef` or `defined`, first at the place below. A test that only guards a default, an
  /// `#error` or a reading of the value does not count.
  bool tested = false;
  std::string test_file;
  uint32_t test_line = 0;
};

struct SourceSummary {
  /// The preprocessor's own; they are in no job's result. With an error there is nothing to compile.
  std::vector<Diagnostic> diagnostics;
  /// Of the tokens that remain. In a debug build it is the positional hash.
  Hash token_hash;
  /// Adds each token's file and line, and in a debug build the files' text. For results with messages.
  Hash positional_hash;
  uint32_t token_count = 0;             ///< A measure of how long the compile will take.
  bool pruned = false;                  ///< Something was dropped, so report a failure from the whole source.
  std::optional<Stage> declared_stage;  ///< By `#pragma shader_stage`.
  std::vector<FileRead> files;          ///< The main file first. Filled after an error too.
  std::vector<std::string> missing;     ///< Paths that were tried and held no readable file.
  std::vector<MacroUse> macros;         ///< Only those that were consulted.
  std::shared_ptr<const ExternalCompiler> compiler;  ///< Null unless the options name an external one.
  bool is_tokens_for_dxc = false;   ///< dxc gets our tokens, so report a failure from its own preprocessor.
  std::string left_to_dxc_because;  ///< What our preprocessor has declined, if anything.
};

struct MacroProbe;

/// Finds the value of one of a compiler's predefined macros. That is needed for `VULKAN` and the names that
/// start with `GL_`, or for dxc with `__`. Asking glslang costs as much as `warm_up`, so the answer is worth
/// caching under `key`.
using MacroProber = std::function<Result<std::string>(const Hash& key, const MacroProbe& probe)>;

}  // namespace baker
