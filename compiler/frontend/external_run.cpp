#include "compiler/frontend/external_run.hpp"

#include <algorithm>

#include "compiler/frontend/dxc_library.hpp"
#include "compiler/frontend/external_log.hpp"
#include "compiler/frontend/glslang_log.hpp"
#include "compiler/frontend/slang_dependencies.hpp"
#include "support/files.hpp"

namespace baker {
namespace {

/// The job's own limit comes long before.
constexpr std::chrono::hours timeout(24);
constexpr size_t max_quoted_bytes = 2000;
constexpr const char* output_name = "output@";

ExternalRun failure(const Error& error, DiagnosticKind kind) {
  return {{{.message = error.message, .kind = kind}}};
}

std::string preprocessed_text(const SourceText& source) {
  return source.code.empty() ? fmt::format("#line 1 \"{}\"\n{}", source.name, source.text()) : source.code;
}

Result<void> write_source(const SourceText& source, const CompileOptions& options, const Path& folder) {
  if (source.is_preprocessed()) return replace_file(folder / preprocessed_file, preprocessed_text(source));
  for (const auto& [name, text] : source.external->files) {
    const Path copy = folder / name;
    if (Result<void> made = make_folders(copy.parent()); !made) return made;
    if (Result<void> written = replace_file(copy, text); !written) return written;
  }
  return options.front.pdb ? make_folders(folder / pdb_folder) : Result<void>();
}

Result<void> check_identity(const ExternalCompiler& compiler, const ExternalInput& input) {
  if (!input.is_cacheable) return {};
  if (!compiler.identity) return failure_of(compiler.identity);
  if (*compiler.identity != input.identity)
    return fail("{} is not the program that this bake began with", compiler.path);
  return {};
}

/// An error here is about the machine, and says nothing of the shader.
Result<Finished> run_in(const Path& folder, const SourceText& source, const CompileOptions& options,
                        std::vector<std::string> words) {
  if (const Result<void> written = write_source(source, options, folder); !written)
    return failure_of(written);
  words.insert(words.begin(), locate_compiler(options.compiler));
  Result<Finished> ran = run_program(words, timeout, folder);
  if (!source.external->is_cacheable) return ran;
  const Result<void> same = check_identity(*find_compiler(options.compiler), *source.external);
  return same ? std::move(ran) : failure_of(same);
}

void erase_folder_from(std::string& log, const std::string& folder) {
  for (const std::string& start :
       {folder + '/', system_spelling(folder) + '/', system_spelling(folder) + '\\'}) {
    for (size_t at = 0; (at = log.find(start, at)) != log.npos;) log.erase(at, start.size());
  }
}

ExternalRun conclude(Finished ran, std::string product, const SourceText& source, Compiler compiler) {
  std::erase(ran.output, '\r');
  ExternalRun run{compiler == Compiler::glslang_validator ? parse_glslang_log(ran.output, source.name)
                                                          : parse_external_log(ran.output)};
  if (has_errors(run.diagnostics)) return run;
  if (ran.status != 0) {
    const std::string said =
        ran.output.substr(0, std::min(ran.output.find_last_not_of('\n') + 1, max_quoted_bytes));
    return failure({fmt::format("{} exited with status {}{}{}", name_of(compiler), ran.status,
                                said.empty() ? "" : ": ", said)},
                   DiagnosticKind::crash);
  }
  if (product.empty())
    return failure({fmt::format("{} wrote no whole binary", name_of(compiler))}, DiagnosticKind::crash);
  run.product = std::move(product);
  return run;
}

ExternalRun run_as_program(const SourceText& source, const CompileOptions& options,
                           std::vector<std::string> words) {
  const Result<TemporaryFolder> made = TemporaryFolder::make();
  Result<Finished> ran = made ? run_in(made->path(), source, options, std::move(words)) : failure_of(made);
  if (!ran) return failure(ran.error(), DiagnosticKind::environment);
  const Path folder = made->path();
  erase_folder_from(ran->output, folder);
  ExternalRun run =
      conclude(std::move(*ran), read_file(folder / output_name).value_or(""), source, options.compiler);
  if (run.product.empty() && is_disk_full(folder)) {
    return failure({fmt::format("{} failed, and the disk that holds {} is full", name_of(options.compiler),
                                folder_for_temporary_files())},
                   DiagnosticKind::environment);
  }
  for (const std::string& name : names_in(folder / pdb_folder))
    run.pdb = read_file(folder / pdb_folder / name).value_or("");
  for (const Path& file : listed_dependencies(folder)) {
    if (!file.is_within(canonical_path(folder)))
      return failure({fmt::format("slangc has read {}, which baker cannot follow, because a macro gives its "
                                  "absolute path or one with '..'",
                                  file)},
                     DiagnosticKind::other);
  }
  return run;
}

}  // namespace

ExternalRun run_external(const SourceText& source, const CompileOptions& options, const ExternalTask& task) {
  std::vector<std::string> words = external_arguments(source, options, output_name, task);
  if (source.is_preprocessed()) {
    const std::shared_ptr<const ExternalCompiler> dxc = find_compiler(options.compiler);
    if (const Result<void> same = check_identity(*dxc, *source.external); !same)
      return failure(same.error(), DiagnosticKind::environment);
    if (std::optional<LibraryRun> run = run_dxc_library(*dxc, words, preprocessed_text(source)))
      return conclude(std::move(run->finished), std::move(run->product), source, options.compiler);
  }
  return run_as_program(source, options, std::move(words));
}

}  // namespace baker
