// One run of the preprocessor: follows the directives of a file and its includes, and gathers the tokens.
#pragma once

#include "compiler/source/expander.hpp"
#include "compiler/source/file_set.hpp"
#include "compiler/source/predefined.hpp"

namespace baker::source {

/// One execution of an `#include`, or of a `__has_include` that a macro has a part in.
struct Inclusion {
  const SourceFile* includer = nullptr;
  const Segment* directive = nullptr;  ///< Null for the latter.
  std::string header;                  ///< With its quotes or angle brackets.
  const SourceFile* file = nullptr;    ///< Null if it is missing.
};

/// The results are filled up to the first error. Tokens point into this object and into `files`.
class Translation {
 public:
  /// With a `provenance`, it records there where each token came from, and tokens point into that too.
  Translation(const SourceRequest& request, const CompileOptions& options, FileSet& files,
              PredefinedMacros& predefined, Provenance* provenance = nullptr);
  Translation(const Translation&) = delete;

  Context context;
  MacroTable macros;
  std::vector<Token> tokens;
  std::vector<const SourceFile*> files_read;
  std::vector<const SourceFile*> files_missing;
  std::optional<Stage> declared_stage;
  std::vector<Inclusion> inclusions;  ///< Only for dxc.
  /// Only dxc's own preprocessor can be trusted with this source. The last diagnostic says why.
  bool is_declined = false;

 private:
  /// An `#if` whose `#endif` is still to come.
  struct Conditional {
    uint32_t line = 0;
    std::string_view directive;
    bool taken = false;
    bool in_else = false;
  };

  void run();
  std::string predefined_value(std::string_view name, PredefinedMacros& predefined);
  void start_glsl(const LexedFile& main);
  void start_hlsl();
  /// Null if it is missing.
  const SourceFile* note_use(const SourceFile& file);
  void name_current_file(std::string_view name);
  void process(const SourceFile& file);
  Tokens read(const LexedFile& lexed, const Segment& segment);
  std::string_view current_directive() const;
  void check_lexing(const LexedFile& lexed);
  bool enter_group(const LexedFile& lexed, const Segment& segment, Tokens operand,
                   std::vector<Conditional>& open);
  bool holds(const LexedFile& lexed, const Segment& segment, Tokens operand);
  void note_tests(const LexedFile& lexed, const Segment& segment, Tokens operand);
  void execute(const Segment& segment, Tokens operand, const SourceFile& file);
  void read_version(Tokens operand);
  void include(const Segment& segment, Tokens operand);
  std::vector<std::string> candidates_for(std::string_view header) const;
  const SourceFile* search(std::string_view header, std::span<const std::string> candidates);
  [[noreturn]] void stop_at_missing(const std::string& header, std::span<const std::string> candidates,
                                    Tokens operand);
  std::string header_name(Tokens operand);
  void set_line(Tokens operand, uint32_t physical_line);
  void extension(Tokens operand);
  void pragma(Tokens operand, const SourceFile& file);
  void declare_stage(const Token& name);
  void pass_on(std::string_view directive, Tokens operand = {});
  void expect_end(std::string_view directive, Tokens rest);

  // In dxc_directives.cpp.
  std::string value_in_dxc(std::string_view name, PredefinedMacros& predefined);
  bool holds_in_dxc(Tokens operand);
  void pragma_in_dxc(Tokens operand);
  void check_tokens_for_dxc();

  const SourceRequest& request_;
  const CompileOptions& options_;
  FileSet& files_;
  Expander expander_;
  const Segment* version_segment_ = nullptr;
  std::vector<std::string_view> once_identities_;
  std::vector<const SourceFile*> open_files_;  ///< The main file first, and the current one last.
};

}  // namespace baker::source
