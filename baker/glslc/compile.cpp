#include "baker/glslc/compile.hpp"

#include <algorithm>

#include "baker/engine/unreal.hpp"
#include "compiler/frontend/glslang_limits.hpp"
#include "compiler/option_table.hpp"
#include "compiler/translate/formats.hpp"
#include "support/files.hpp"

namespace baker::glslc {
namespace {

/// The input, and nothing that it includes, may be a stream: standard input, a pipe or a device.
class InputFiles : public engine::ProjectFiles {
 public:
  InputFiles(Path folder, std::string input) : ProjectFiles(std::move(folder)), input_(std::move(input)) {}

  Result<std::optional<FileContent>> read(const std::string& path) override {
    const bool is_standard_input = path == standard_input_name;
    if (path != input_ || (!is_standard_input && is_regular_file(root_ / path)))
      return ProjectFiles::read(path);
    if (!stream_)
      stream_ = is_standard_input ? read_standard_input(max_source_bytes)
                                  : read_file(root_ / path, max_source_bytes);
    if (!*stream_) return failure_of(*stream_);
    return FileContent{**stream_, path};
  }

 private:
  std::string input_;
  std::optional<Result<std::string>> stream_;  ///< It can be read only once.
};

Result<void> check_names(const CompileOptions& options) {
  for (const std::string& name : options.backend.lower) {
    if (name != "all" && std::ranges::count(lowering_names(), name) == 0)
      return fail("--lower: there is no '{}'", name);
  }
  for (const std::string& name : options.backend.skip_passes) {
    if (name != "all" && std::ranges::count(pass_names(), name) == 0)
      return fail("--skip-pass: there is no '{}'", name);
  }
  for (const ResourceLimit& limit : options.front.limits) {
    if (std::ranges::count(usual_limits(), limit.name, &ResourceLimit::name) == 0)
      return fail("-flimit error: invalid resource limit: {}", limit.name);
  }
  return {};
}

std::unexpected<Error> lacks_stage(const std::string& path) {
  if (path == standard_input_name)
    return fail("'-': -fshader-stage required when input is from standard input \"-\"");
  for (const char* extension : {".glsl", ".hlsl"}) {
    if (path.ends_with(extension))
      return fail("'{}': {} file encountered but no -fshader-stage specified ahead", path, extension);
  }
  return fail("'{}': file not recognized: File format not recognized", path);
}

}  // namespace

Result<Compiled> compile(const InputTask& task, engine::Engine& engine, const engine::ResultStore& store,
                         const engine::Scheduler& scheduler) {
  const Input& input = task.input;
  if (const Result<void> checked = check_names(task.settings.options); !checked) return failure_of(checked);
  SourceRequest request = task.settings.request;
  request.path = input.path == "-" ? standard_input_name : input.path;
  InputFiles files(task.folder, request.path);
  Preprocessor preprocessor(files, engine.macro_prober(store));
  request.builtin_files = engine::unreal_stand_in_headers(input.language);
  std::optional<Stage> stage = input.stage ? input.stage : stage_by_extension(input.path);
  CompileOptions options = task.settings.options_for(input, stage.value_or(Stage::vert));
  if (options.is_external() && needs_builtin_glslang(options))
    return fail("some of these flags are not for {}", name_of(options.compiler));
  const bool is_never_preprocessed =
      (options.is_external() && options.compiler != Compiler::dxc) || is_spirv(options.language);
  if (is_never_preprocessed && task.mode == Mode::preprocess)
    return fail("'{}': -E is for what glslang compiles, and dxc", input.path);
  if (input.path != "-" && !stamp_of(task.folder / input.path))
    return fail("cannot open input file: '{}': No such file or directory", input.path);

  // A pragma may stand in a branch that only this first guess at the stage takes.
  std::vector summaries{preprocessor.summarize(request, options)};
  if (!input.stage && summaries[0]->declared_stage) {
    stage = summaries[0]->declared_stage;
    options = task.settings.options_for(input, *stage);
    summaries.push_back(preprocessor.summarize(request, options));
  }
  Compiled compiled{.diagnostics = summaries.back()->diagnostics,
                    .dependencies = files.dependencies_of(summaries)};
  for (const FileRead& file : summaries.back()->files) compiled.files.push_back(file.path);
  if (has_errors(compiled.diagnostics) || task.mode == Mode::list_dependencies) return compiled;
  if (task.mode == Mode::preprocess) {
    if (const std::string& reason = summaries.back()->left_to_dxc_because; !reason.empty())
      return fail("'{}': only dxc can preprocess it, because of {}", input.path, reason);
    compiled.output = preprocessor.text(request, options).text();
    return compiled;
  }
  if (!stage && options.language != Language::spirv_assembly) return lacks_stage(request.path);

  if (task.mode == Mode::assemble) options.format = format_id(spirv_assembly_format);
  engine::Single result = engine.compile(
      preprocessor, {request, options, task.settings.specialization, task.settings.strict}, store, scheduler);
  compiled.diagnostics = result.outcome.diagnostics();
  if (has_errors(compiled.diagnostics)) return compiled;
  if (!result.outcome.succeeded()) return fail("'{}' was not compiled", request.path);
  compiled.output = std::move(result.artifacts.front().bytes);
  return compiled;
}

}  // namespace baker::glslc
