// From what one of the user's compilers has printed and written to a front end's result.
#include "compiler/frontend/copied_files.hpp"
#include "compiler/frontend/external_run.hpp"
#include "compiler/frontend/front_end.hpp"

namespace baker {
namespace {

/// dxc's column is one of our preprocessed text, and so names a token.
void place_among_tokens(Diagnostic& diagnostic, const SourceText& source) {
  if (diagnostic.file.empty()) diagnostic.file = source.name;
  const uint32_t column = std::exchange(diagnostic.column, 0);
  const std::optional<uint32_t> token =
      column != 0 ? source.tokens.token_at(diagnostic.file, diagnostic.line, column) : std::nullopt;
  if (token) diagnostic.token = *token + 1;
}

void place_in_original(Diagnostic& diagnostic, const SourceText& source) {
  diagnostic.file = name_of_original(diagnostic.file.empty() ? source.name : diagnostic.file);
  if (const std::optional<std::string> header = missing_header_in(diagnostic.message)) {
    diagnostic.message = fmt::format("'#include' : {}\"{}\"", missing_include, *header);
    diagnostic.kind = DiagnosticKind::missing_include;
    diagnostic.subject = *header;
  }
}

}  // namespace

FrontEndResult compile_externally(const SourceText& source, const CompileOptions& options,
                                  const ExternalTask& task) {
  ExternalRun run = run_external(source, options, task);
  FrontEndResult result{.diagnostics = std::move(run.diagnostics), .pdb = std::move(run.pdb)};
  if (Result<Words> module = words_of(run.product)) {
    result.module = std::move(*module);
  } else if (!has_errors(result.diagnostics)) {
    result.diagnostics = {{.message = fmt::format("{} wrote no whole binary", name_of(options.compiler)),
                           .kind = DiagnosticKind::crash}};
  }
  for (Diagnostic& each : result.diagnostics)
    source.is_preprocessed() ? place_among_tokens(each, source) : place_in_original(each, source);
  return result;
}

}  // namespace baker
