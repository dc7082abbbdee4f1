#include "compiler/frontend/slang_dependencies.hpp"

#include "compiler/frontend/external_identity.hpp"
#include "compiler/frontend/external_log.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace baker {
namespace {

constexpr std::chrono::minutes timeout(2);

/// The words of a rule for make, in which a backslash escapes a character and `$$` is a dollar.
std::vector<std::string> words_of_rule(std::string_view rule) {
  std::vector<std::string> words(1);
  for (size_t at = 0; at < rule.size(); ++at) {
    const bool escapes = at + 1 < rule.size() && (rule[at] == '\\' || rule.substr(at).starts_with("$$"));
    if (escapes || !std::string_view(" \r\n").contains(rule[at])) {
      words.back() += rule[escapes ? ++at : at];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

}  // namespace

std::vector<Path> listed_dependencies(const Path& folder) {
  std::vector<Path> files;
  for (const std::string& word : words_of_rule(read_file(folder / dependency_file).value_or(""))) {
    const bool is_target = word.ends_with(':');
    if (!word.empty() && !is_target && !word.contains("slang-standard-module"))
      files.push_back(canonical_path(folder / word));
  }
  return files;
}

SlangDependencies ask_slangc_for_dependencies(const SourceText& source, const CompileOptions& options,
                                              const Path& root) {
  const Result<TemporaryFolder> scratch = TemporaryFolder::make();
  if (!scratch)
    return {.errors = {{.message = scratch.error().message, .kind = DiagnosticKind::environment}}};
  std::vector<std::string> words = external_arguments(source, options, Path(scratch->path()) / "output");
  words.insert(words.begin(), locate_compiler(Compiler::slangc));
  const Result<Finished> ran = run_program(words, timeout, root);
  if (!ran) return {.errors = {{.message = ran.error().message, .kind = DiagnosticKind::environment}}};
  SlangDependencies found{listed_dependencies(scratch->path())};
  std::vector<Diagnostic> said = parse_external_log(ran->output);
  if (!has_errors(said)) return found;
  for (Diagnostic& each : said) {
    if (each.file.empty()) continue;
    found.files.push_back(canonical_path(root / each.file));
    each.file = Path(each.file).normal();
  }
  found.errors = std::move(said);
  return found;
}

}  // namespace baker
