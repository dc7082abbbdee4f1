// An external compiler that runs its own preprocessor must read no file that the key lacks. So it runs in a
// folder that holds only copies of the files found here. Includes are followed in every branch of a
// conditional: an extra file costs a compile, and a missed one is an error, never a stale binary. An include
// name that could escape that folder is rewritten.
#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "compiler/source/prepared.hpp"
#include "compiler/source/source_rewriter.hpp"

namespace baker::source {

class Gatherer {
 public:
  Gatherer(const SourceRequest& request, const CompileOptions& options, FileSet& files,
           const Translation* translation)
      : request_(request), options_(options), files_(files), translation_(translation) {}

  Prepared run() &&;

 private:
  SourceSummary& summary() { return prepared_.summary; }
  void error(const std::string& file, uint32_t line, std::string message);
  /// These two give null for a file that is missing.
  const SourceFile* note_use(const SourceFile& file);
  const SourceFile* search(std::string_view header, const SourceFile& includer);
  void copy_found_files();
  void copy(const SourceFile& file);
  void follow_include(const Segment& directive, const SourceFile& includer, SourceRewriter& rewriter);
  void follow(Tokens tokens, std::string_view header, const SourceFile* file, const SourceFile& includer,
              SourceRewriter& rewriter);
  void follow_tokens(Tokens tokens, const SourceFile& file, SourceRewriter& rewriter);
  void follow_test(Tokens operand, const SourceFile& file, SourceRewriter& rewriter);
  bool is_whole_source_known() const;
  void search_beside_all_files();
  void add_include_dir(const Path& folder);
  void add_defines();

  // In slang_imports.cpp.
  void follow_import(Tokens rest, const SourceFile& importer, SourceRewriter& rewriter);
  bool add_precompiled_module(const std::string& header, const SourceFile& importer);
  bool may_have_missed_imports() const;
  void add_what_slangc_lists();

  const SourceRequest& request_;
  const CompileOptions& options_;
  FileSet& files_;
  const Translation* translation_;  ///< Only for dxc.
  std::unordered_set<const SourceFile*> seen_;
  std::vector<const SourceFile*> found_;
  size_t copied_ = 0;  ///< How many of `found_`.
  /// Those in quotes that are not beside their includers, and what the include folders have for each.
  std::map<std::string, const SourceFile*> distant_headers_;
  std::set<std::string_view> imported_words_;
  std::set<std::string_view> macro_names_;
  bool has_unknown_import_ = false;
  ExternalInput input_;
  Prepared prepared_;
};

}  // namespace baker::source
