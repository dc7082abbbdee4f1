// `baker glslc`: takes each input of a call through the engine.
#include <algorithm>
#include <cstdio>

#include "baker/cli/commands.hpp"
#include "baker/cli/project_flags.hpp"
#include "baker/engine/lent_workers.hpp"
#include "baker/glslc/shortcut.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/frontend/glslang_limits.hpp"
#include "compiler/identity.hpp"
#include "compiler/spirv/tools.hpp"
#include "support/system.hpp"

namespace baker::cli {
namespace {

using glslc::Compiled;
using glslc::Mode;
using glslc::standard_input_name;

class InputFiles : public engine::ProjectFiles {
 public:
  InputFiles() : ProjectFiles(".") {}

  Result<std::optional<FileContent>> read(const std::string& path) override {
    if (path != standard_input_name) return ProjectFiles::read(path);
    FileContent content{.identity = path};
    for (int c = 0; (c = std::getchar()) != EOF;) content.bytes += static_cast<char>(c);
    if (std::ferror(stdin)) return fail("cannot read standard input");
    return content;
  }
};

Result<void> check_names(const CompileOptions& options) {
  for (const std::string& name : options.backend.lower) {
    if (name != "all" && std::ranges::count(lowering_names(), name) == 0)
      return fail("--lower: there is no '{}'", name);
  }
  for (const std::string& name : options.backend.skip_passes) {
    if (std::ranges::count(pass_names(), name) == 0) return fail("--skip-pass: there is no '{}'", name);
  }
  for (const ResourceLimit& limit : options.front.limits) {
    if (std::ranges::count(usual_limits(), limit.name, &ResourceLimit::name) == 0)
      return fail("-flimit error: invalid resource limit: {}", limit.name);
  }
  return {};
}

/// A program of the user's has none of the finer settings of glslang.
bool suits_a_program(const FrontEndOptions& front) {
  return front == FrontEndOptions{front.bases, front.invert_y, front.hlsl_16bit_types, front.shader_model,
                                  front.hlsl_iomap} &&
         front.bases.image == 0 && front.bases.ssbo == 0;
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

class Driver {
 public:
  explicit Driver(const glslc::Call& call)
      : call_(call),
        cache_(open_cache(call.no_cache, call.cache)),
        shortcut_(glslc::Shortcut::of(call, own_program, cache_.get())),
        engine_({.cache = cache_.get(),
                 .strict = call.recipe.strict,
                 .other_workers = call.no_cache ? nullptr : &daemons_}),
        preprocessor_(files_, engine_.predefined_memo()) {}

  int run() {
    glslc::Outputs outputs(call_);
    for (const glslc::Input& input : call_.inputs) {
      std::optional<Compiled> known = shortcut_ ? shortcut_->take() : std::nullopt;
      outputs.deliver(input, known ? std::move(*known) : process(input));
    }
    return outputs.finish();
  }

 private:
  /// Fails for a wrong call. What is wrong in the shader is among the diagnostics.
  Result<Compiled> process(const glslc::Input& input) {
    SourceRequest request = call_.recipe.request;
    request.path = input.path == "-" ? standard_input_name : input.path;
    std::optional<Stage> stage = input.stage ? input.stage : glslc::stage_by_extension(input.path);
    CompileOptions options = call_.recipe.options_for(input, stage.value_or(Stage::vert));
    if (options.runs_program() && !suits_a_program(options.front))
      return fail("some of these flags are not for {}", name_of(options.compiler));
    if ((options.runs_program() || is_spirv(options.language)) && call_.mode == Mode::preprocess)
      return fail("'{}': -E is for what glslang compiles", input.path);
    if (input.path != "-" && !stamp_of(input.path))
      return fail("cannot open input file: '{}': No such file or directory", input.path);

    // A pragma may stand in a branch that only this first guess at the stage takes.
    std::vector summaries{preprocessor_.summarize(request, options)};
    if (!input.stage && summaries[0]->declared_stage) {
      stage = summaries[0]->declared_stage;
      options = call_.recipe.options_for(input, *stage);
      summaries.push_back(preprocessor_.summarize(request, options));
    }
    Compiled compiled{.diagnostics = summaries.back()->diagnostics};
    for (const FileRead& file : summaries.back()->files) compiled.files.push_back(file.path);
    if (has_errors(compiled.diagnostics) || call_.mode == Mode::list_dependencies) return compiled;
    if (call_.mode == Mode::preprocess) {
      compiled.output = preprocessor_.text(request, options).code;
      return compiled;
    }
    if (!stage && options.language != Language::spirv_assembly) return lacks_stage(request.path);

    engine::Single result = engine_.compile(preprocessor_, request, options, call_.recipe.variant);
    compiled.diagnostics.assign(result.outcome.diagnostics().begin(), result.outcome.diagnostics().end());
    if (has_errors(compiled.diagnostics)) return compiled;
    if (!result.outcome.succeeded()) return fail("'{}' was not compiled", request.path);
    Result<std::string> output = std::move(result.binary);
    if (call_.mode == Mode::assemble) output = ir::disassemble(words_of(*output).value(), ir::Heading::print);
    if (!output) return failure_of(output);
    compiled.output = std::move(*output);
    if (shortcut_) shortcut_->leave(compiled, inputs_of(summaries));
    return compiled;
  }

  std::vector<engine::KnownFile> inputs_of(
      std::span<const std::shared_ptr<const SourceSummary>> summaries) const {
    std::vector<engine::KnownFile> inputs;
    for (const std::shared_ptr<const SourceSummary>& summary : summaries) {
      for (const FileRead& file : summary->files) inputs.push_back(files_.known(file.path));
      for (const std::string& path : summary->missing) inputs.push_back(files_.known(path));
    }
    return inputs;
  }

  const glslc::Call& call_;
  std::unique_ptr<cache::Cache> cache_;
  std::optional<glslc::Shortcut> shortcut_;
  engine::BorrowedWorkers daemons_;
  engine::Engine engine_;
  InputFiles files_;
  Preprocessor preprocessor_;
};

}  // namespace

int run_glslc(Arguments& arguments) {
  const Result<glslc::Call> call = glslc::parse_call(arguments.words());
  const Result<void> checked = call ? check_names(call->recipe.options) : failure_of(call);
  if (!checked) return glslc::report(checked.error());
  if (call->mode == Mode::help) {
    fmt::print("{}", glslc::help_text());
  } else if (call->mode == Mode::version) {
    const CompilerIdentity& identity = compiler_identity();
    fmt::print("baker glslc\nglslang {}\n{}\n\nTarget: SPIR-V 1.0\n", identity.glslang, identity.spirv_tools);
  } else if (call->mode == Mode::show_limits) {
    for (const auto& [name, value] : usual_limits()) fmt::print("{} {}\n", name, value);
  } else {
    return Driver(*call).run();
  }
  return exit_done;
}

}  // namespace baker::cli
