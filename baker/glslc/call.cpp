#include "baker/glslc/call.hpp"

#include "support/files.hpp"

namespace baker::glslc {

std::optional<Stage> stage_by_extension(std::string_view path) {
  const size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : stage_of_extension(path.substr(dot + 1));
}

CompileOptions CallSettings::options_for(const Input& input, Stage stage) const {
  CompileOptions chosen = options;
  chosen.stage = stage;
  chosen.language = input.language;
  chosen.checks_entry_point = input.language != Language::spirv_assembly;  // glslc needs no stage for it.
  chosen.compiler = compiler.value_or(usual_compiler(input.language, options.target));
  if (input.language != Language::glsl && !input.entry.empty()) chosen.entry = input.entry;
  chosen.front.bases = bindings[static_cast<size_t>(stage)].bases;
  chosen.front.register_bindings = bindings[static_cast<size_t>(stage)].registers;
  return chosen;
}

bool InputTask::is_self_contained() const {
  return input.path != "-" && !settings.job_seconds && !settings.job_mebibytes &&
         !settings.options_for(input, Stage{}).is_external() && is_regular_file(folder / input.path);
}

InputTask Call::task_for(const Input& input) const {
  InputTask task{absolute_path("."), mode, input, settings};
  task.settings.request.ignores_stage_pragma = input.stage.has_value();
  return task;
}

}  // namespace baker::glslc
