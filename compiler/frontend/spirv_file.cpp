// A finished module, or its assembly, as a source.
#include "compiler/frontend/front_end.hpp"
#include "compiler/spirv/grammar.hpp"
#include "compiler/spirv/tools.hpp"
#include "compiler/spirv_version.hpp"

namespace baker {
namespace {

Result<Words> read_and_check(const SourceText& source, const CompileOptions& options) {
  Result<Words> module =
      options.language == Language::spirv ? words_of(source.code) : ir::assemble(source.code, options.target);
  if (module && options.language != Language::spirv && options.front.spirv_minor)
    (*module)[1] = ir::spirv_version(1, *options.front.spirv_minor);
  if (!module || !options.backend.validate) return module;
  // The input is validated, since the passes could remove the invalid part of a module and hide the error.
  const Result<void> valid = ir::validate_spirv(*module, validation_target(options));
  return valid ? module : fail("invalid SPIR-V: {}", valid.error().message);
}

}  // namespace

FrontEndResult load_spirv(const SourceText& source, const CompileOptions& options) {
  Result<Words> module = read_and_check(source, options);
  if (module) return {.module = std::move(*module)};
  return {.diagnostics = {{.file = source.name, .message = module.error().message}}};
}

}  // namespace baker
