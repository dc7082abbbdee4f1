// `baker glslc`: glslc's command line, output names, messages and exit status.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "baker/cli/commands.hpp"
#include "baker/cli/glslc_arguments.hpp"
#include "baker/cli/project_flags.hpp"
#include "compiler/identity.hpp"
#include "compiler/spirv/tools.hpp"
#include "support/files.hpp"

namespace baker::cli {
namespace {

constexpr const char* standard_input_name = "<stdin>";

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

std::optional<Stage> stage_by_extension(std::string_view path) {
  const size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : parse_name<Stage>(stage_names, path.substr(dot + 1));
}

/// In the working folder. Only the extensions of the six classic stages stay in the name.
std::string default_output(const std::string& input, GlslcMode mode) {
  const std::optional<Stage> stage = stage_by_extension(input);
  const std::filesystem::path path(input);
  const std::string base = stage && *stage <= Stage::comp ? path.filename() : path.stem();
  return base + (mode == GlslcMode::assemble ? ".spvasm" : ".spv");
}

/// As Make and Ninja both read it.
Result<std::string> escape_for_make(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == '\n' || c == '\r') return fail("a list of dependencies cannot hold a path with a line break");
    if (c == ' ' || c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

Result<void> write_output(const std::string& path, std::string_view content) {
  if (path != "-") return replace_file(path, content);
  if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size()) {
    return fail("cannot write to standard output");
  }
  return {};
}

class Driver {
 public:
  explicit Driver(const GlslcCall& call)
      : call_(call),
        cache_(open_cache(call.no_cache, call.cache)),
        engine_({.cache = cache_.get(), .strict = call.strict}),
        preprocessor_(files_, engine_.predefined_memo()) {}

  int run() {
    bool failed = false;
    for (const GlslcInput& input : call_.inputs) {
      if (const Result<void> done = process(input); !done) {
        report(done.error());
        failed = true;
      }
    }
    print_counts();
    return failed || errors_ > 0 ? exit_failed : exit_done;
  }

 private:
  /// The result is an error of the driver. Those in the shader are printed and counted.
  Result<void> process(const GlslcInput& input) {
    SourceRequest request = call_.request;
    request.path = input.path == "-" ? standard_input_name : input.path;
    CompileOptions options = call_.options;
    std::optional<Stage> stage = input.stage ? input.stage : stage_by_extension(input.path);
    options.stage = stage.value_or(Stage::vert);
    std::shared_ptr<const SourceSummary> summary = preprocessor_.summarize(request, options);
    if (!input.stage && summary->declared_stage) {
      stage = options.stage = *summary->declared_stage;
      summary = preprocessor_.summarize(request, options);
    }

    const std::string output = output_path(input);
    if (call_.write_depfile && !summary->files.empty()) {
      const std::string depfile = call_.depfile.empty() ? output + ".d" : call_.depfile;
      if (Result<void> written = write_dependencies(depfile, input, *summary); !written) return written;
    }
    if (has_errors(summary->diagnostics) || call_.mode >= GlslcMode::preprocess) {
      if (!print(summary->diagnostics)) return {};
      if (call_.mode == GlslcMode::preprocess)
        return write_output(output, preprocessor_.text(request, options).code);
      return write_dependencies(call_.depfile.empty() ? output : call_.depfile, input, *summary);
    }
    if (!stage) {
      return fail(
          "'{}': file has no stage: give it a stage's extension, -fshader-stage or #pragma shader_stage",
          request.path);
    }
    return compile(request, options, output);
  }

  Result<void> compile(const SourceRequest& request, const CompileOptions& options,
                       const std::string& output) {
    const engine::Single result = engine_.compile(preprocessor_, request, options, call_.variant);
    if (!print(result.outcome.diagnostics())) return {};
    if (!result.outcome.succeeded()) return fail("'{}' was not compiled", request.path);
    if (call_.mode != GlslcMode::assemble) return write_output(output, result.binary);
    Words words(result.binary.size() / sizeof(uint32_t));
    std::memcpy(words.data(), result.binary.data(), words.size() * sizeof(uint32_t));
    const Result<std::string> text = ir::disassemble(words);
    return text ? write_output(output, *text) : failure_of(text);
  }

  std::string output_path(const GlslcInput& input) const {
    if (!call_.output.empty()) return call_.output;
    if (call_.mode >= GlslcMode::preprocess) return "-";
    return call_.mode == GlslcMode::link ? "a.spv" : default_output(input.path, call_.mode);
  }

  Result<void> write_dependencies(const std::string& path, const GlslcInput& input,
                                  const SourceSummary& summary) const {
    const bool output_is_target = call_.write_depfile && !call_.output.empty();
    // As in GCC, the value of -MT is taken as already escaped.
    Result<std::string> rule = call_.depfile_target;
    if (rule->empty())
      rule = escape_for_make(output_is_target ? call_.output : default_output(input.path, call_.mode));
    if (!rule) return failure_of(rule);
    *rule += ':';
    for (const FileRead& file : summary.files) {
      const Result<std::string> escaped = escape_for_make(file.path);
      if (!escaped) return failure_of(escaped);
      if (file.path != standard_input_name) *rule += ' ' + *escaped;
    }
    return write_output(path, *rule + '\n');
  }

  /// Says whether none of them is an error.
  bool print(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
      fmt::print(stderr, "{}\n", to_string(diagnostic));
      warnings_ += diagnostic.severity == Severity::warning;
      errors_ += diagnostic.severity == Severity::error;
    }
    return !has_errors(diagnostics);
  }

  void print_counts() const {
    if (warnings_ + errors_ == 0) return;
    const std::string warnings = warnings_ ? counted(warnings_, "warning") : "";
    const std::string errors = errors_ ? counted(errors_, "error") : "";
    fmt::print(stderr, "{}{}{} generated.\n", warnings, warnings_ && errors_ ? " and " : "", errors);
  }

  const GlslcCall& call_;
  std::unique_ptr<cache::Cache> cache_;
  engine::Engine engine_;
  InputFiles files_;
  Preprocessor preprocessor_;
  size_t warnings_ = 0;
  size_t errors_ = 0;
};

}  // namespace

int run_glslc(Arguments& arguments) {
  const Result<GlslcCall> call = parse_glslc_arguments(arguments.words());
  if (!call) return report(call.error());  // glslc has one status for every failure.
  if (call->mode == GlslcMode::help) {
    fmt::print("{}", glslc_help());
  } else if (call->mode == GlslcMode::version) {
    const CompilerIdentity& identity = compiler_identity();
    fmt::print("baker glslc\nglslang {}\n{}\n\nTarget: SPIR-V 1.0\n", identity.glslang, identity.spirv_tools);
  } else {
    return Driver(*call).run();
  }
  return exit_done;
}

}  // namespace baker::cli
