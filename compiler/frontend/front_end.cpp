#include "compiler/frontend/front_end.hpp"

#include <cstring>

#include "compiler/frontend/debug_sources.hpp"
#include "compiler/frontend/library_entry.hpp"
#include "compiler/spirv/grammar.hpp"

namespace baker {
namespace {

/// Checks and completes the SPIR-V that a compiler has made.
Result<Words> finish_module(Words module, const SourceText& source, const CompileOptions& options) {
  // slangc raises the version when a shader needs it, and the device may not accept that.
  const std::optional<uint32_t> minor = options.front.spirv_minor;
  if (minor && module.size() > 1 && module[1] != ir::spirv_version(1, *minor))
    return fail("{} made SPIR-V 1.{} of this shader, and spirv_version is 1.{}", name_of(options.compiler),
                module[1] >> 8 & 0xFF, *minor);
  // slangc's plain debug information is its full one.
  if (!options.front.full_debug && !(options.backend.debug && options.compiler == Compiler::slangc))
    return module;
  Result<Words> with_sources = with_debug_sources(module, source, options);
  // The back end knows what to do with a module that cannot be read, unless full information was asked for.
  return with_sources || options.front.full_debug ? with_sources : module;
}

}  // namespace

FrontEndResult run_front_end(const SourceText& source, const CompileOptions& options,
                             const ExternalTask& task) {
  const bool is_part_of_library =
      options.compiler == Compiler::dxc && is_in_library(options.stage) && options.stage != Stage::lib;
  FrontEndResult result = is_spirv(options.language) ? load_spirv(source, options)
                          : is_part_of_library       ? compile_entry_of_library(source, options)
                          : options.is_external()    ? compile_externally(source, options, task)
                                                     : compile_with_glslang(source, options);
  if (!result.module.empty() && !is_spirv(options.language) && options.target != Target::dxil) {
    Result<Words> finished = finish_module(std::move(result.module), source, options);
    if (!finished) result.diagnostics.push_back({.file = source.name, .message = finished.error().message});
    result.module = std::move(finished).value_or(Words());
  }
  // HLSL without its entry point is only a warning to glslang, and gives a shader that does nothing.
  for (Diagnostic& each : result.diagnostics) {
    if (each.message.contains("Entry point not found") || each.message == "missing entry point definition")
      each = {.file = options.is_external() ? each.file : source.name,
              .message = "there is no entry point " + options.entry};
  }
  if (result.module.empty() && !has_errors(result.diagnostics)) {
    result.diagnostics.push_back(
        {.file = source.name,
         .message = fmt::format("{} failed and gave no reason", name_of(options.compiler))});
  }
  apply_warning_policy(options.warnings, result.diagnostics);
  if (has_errors(result.diagnostics)) result.module.clear();
  return result;
}

Result<Words> words_of(std::string_view bytes) {
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0)
    return fail("{} bytes cannot be a shader binary", bytes.size());
  Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace baker
