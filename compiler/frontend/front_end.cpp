#include "compiler/frontend/front_end.hpp"

#include <cstring>

#include "compiler/frontend/library_entry.hpp"

namespace baker {

FrontEndResult run_front_end(const SourceText& source, const CompileOptions& options,
                             const ExternalTask& task) {
  const bool is_part_of_library =
      options.compiler == Compiler::dxc && is_in_library(options.stage) && options.stage != Stage::lib;
  FrontEndResult result = is_spirv(options.language) ? load_spirv(source, options)
                          : is_part_of_library       ? compile_entry_of_library(source, options)
                          : options.is_external()    ? compile_externally(source, options, task)
                                                     : compile_with_glslang(source, options);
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
