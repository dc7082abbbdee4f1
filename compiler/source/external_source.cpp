#include "compiler/source/gatherer.hpp"
#include "compiler/source/translation.hpp"

namespace baker::source {

ExternalInput add_compiler(SourceSummary& summary, const SourceRequest& request,
                           const CompileOptions& options, FileSet& files) {
  summary.compiler = files.external_compiler(options.compiler);
  const ExternalCompiler& compiler = *summary.compiler;
  for (Diagnostic& each : diagnostics_about(compiler)) {
    each.file = request.path;
    summary.diagnostics.push_back(std::move(each));
  }
  return input_for(compiler);
}

Prepared prepare_external(const SourceRequest& request, const CompileOptions& options, FileSet& files,
                          const Translation* translation) {
  Prepared prepared = Gatherer(request, options, files, translation).run();
  const ExternalInput compiler = add_compiler(prepared.summary, request, options, files);
  prepared.text.external->identity = compiler.identity;
  prepared.text.external->is_cacheable = compiler.is_cacheable;
  if (translation == nullptr) return prepared;
  const std::vector<Diagnostic>& said = translation->context.diagnostics;
  prepared.summary.left_to_dxc_because =
      translation->is_declined
          ? fmt::format("{} at {}:{}", said.back().message, said.back().file, said.back().line)
          : "its options";
  return prepared;
}

}  // namespace baker::source
