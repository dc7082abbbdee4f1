// The files that a preprocessor has seen, and where it looks for an include.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "compiler/frontend/external_identity.hpp"
#include "compiler/frontend/slang_dependencies.hpp"
#include "compiler/source/lexer.hpp"
#include "compiler/source/request.hpp"
#include "support/path.hpp"

namespace baker::source {

inline constexpr const char* no_such_file = "cannot open the file: it does not exist";

struct SourceFile {
  std::string path;
  /// For messages and debug information: the normalized path, unless a symbolic link makes that another file.
  std::string name;
  Path folder;  ///< As `path` spells it, and empty if it names none.
  std::string identity;
  Hash content;
  const LexedFile* lexed = nullptr;  ///< Null when there is no file, or it cannot be read.
  std::optional<Error> unreadable;
};

/// Reads each path once and lexes each content once. Safe to share among threads.
class FileSet {
 public:
  explicit FileSet(FileProvider& provider) : provider_(provider) {}

  const SourceFile& at(const std::string& path);
  /// The same, but one of `builtins` stands in for a missing file.
  const SourceFile& at(const std::string& path, std::span<const BuiltinFile> builtins);
  /// The same for one of the `include_candidates` of `header`. If the disk ignores letter case and `header`
  /// has the wrong one, the file counts as missing, so that a project builds alike on every system.
  const SourceFile& included_at(const std::string& path, std::string_view header,
                                std::span<const BuiltinFile> builtins);
  /// For a binary file, which is not lexed.
  const Result<std::optional<FileContent>>& bytes_at(const std::string& path);
  /// Empty unless a file has one of the paths in another letter case.
  std::string hint_on_letter_case(std::span<const std::string> paths);
  std::vector<std::string> names_in(const Path& folder);
  /// Each compiler is located once, as each file is read once.
  std::shared_ptr<const ExternalCompiler> external_compiler(Compiler compiler);
  /// Likewise, slangc is asked once.
  const SlangDependencies& slang_dependencies(const SourceText& source, const CompileOptions& options);

 private:
  /// As `at`, with the mutex held.
  const SourceFile& load(const std::string& path);
  bool is_spelled_as_on_disk(Path path, Path header);
  const LexedFile& lex(const std::string& identity, const Hash& content, std::string_view bytes);

  FileProvider& provider_;
  std::mutex mutex_;
  std::unordered_map<std::string, SourceFile> files_;
  std::unordered_map<std::string, SourceFile> misspelled_;
  std::unordered_map<Path, std::vector<std::string>> listings_;
  std::map<std::pair<std::string, const LexedFile*>, SourceFile> builtins_;
  std::unordered_map<Hash, std::shared_ptr<const LexedFile>> lexed_;
  std::unordered_map<std::string, Result<std::optional<FileContent>>> bytes_;
  std::map<Compiler, std::shared_ptr<const ExternalCompiler>> external_compilers_;
  std::map<std::vector<std::string>, SlangDependencies> slang_dependencies_;  ///< By slangc's arguments.
};

/// The paths to try for `header`, which still has its quotes or angle brackets, in order. dxc also looks
/// beside the files that have led to the includer, which `outer` lists from the main file on.
std::vector<std::string> include_candidates(std::string_view header, const SourceFile& includer,
                                            const SourceRequest& request,
                                            std::span<const SourceFile* const> outer = {});

}  // namespace baker::source
