#include <atomic>

#include "baker/cli/commands.hpp"
#include "baker/cli/pass_flags.hpp"
#include "baker/engine/worker_heap.hpp"
#include "baker/output/write_guard.hpp"
#include "cache/location.hpp"
#include "compiler/compile.hpp"
#include "compiler/frontend/front_end.hpp"
#include "compiler/spirv/tools.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"

namespace baker::cli {
namespace {

struct OptRequest {
  std::vector<std::string> inputs;
  std::string output;
  BackendOptions options;
  bool strict = false;
};

Result<void> optimize_file(const OptRequest& request, const std::string& input, const std::string& output,
                           const PassObserver& observer) {
  const Result<std::string> content = read_file(input);
  if (!content) return failure_of(content);
  const Result<Words> words = words_of(*content);
  if (!words) return fail("invalid SPIR-V: {}", words.error().message);
  const Result<Binary> binary = run_backend(*words, request.options, observer);
  if (!binary) return failure_of(binary);
  if (binary->unoptimized_because.empty()) {
    // Optimizing can remove the invalid part of a module, and so hide that its producer is at fault.
    const Result<void> valid =
        request.options.validate ? ir::validate_spirv(*words, request.options.target) : Result<void>();
    if (!valid) return fail("invalid SPIR-V: {}", valid.error().message);
  } else {
    if (request.strict) return fail("not optimized: {}", binary->unoptimized_because);
    fmt::print(stderr, "{}: warning: left unoptimized: {}\n", input, binary->unoptimized_because);
  }
  return write_file_or_print(output, bytes_of(binary->words));
}

/// With several inputs, or when the output is a folder, each result keeps its input's file name.
Result<std::vector<Path>> plan_outputs(const OptRequest& request, const CommonFlags& flags) {
  if (request.output == "-") {
    if (request.inputs.size() != 1) return fail("standard output takes only one module");
    return std::vector<Path>{"-"};
  }
  output::WriteGuard guard;
  guard.protect(flags.manifest, "the manifest");
  guard.protect_cache(cache::chosen_path(flags.cache));
  const bool is_file = request.inputs.size() == 1 && !Path(request.output).string().ends_with('/') &&
                       !is_folder(request.output);
  // As with spirv-opt, naming a module as its own output optimizes it in place.
  for (const std::string& input : request.inputs) {
    if (!is_file || id_of(input) != id_of(request.output)) guard.protect(input, "an input");
  }
  std::vector<Path> outputs;
  for (const std::string& input : request.inputs) {
    const Path& added =
        outputs.emplace_back(is_file ? Path(request.output) : Path(request.output) / Path(input).filename());
    Result<void> allowed = guard.claim(added);
    if (allowed) allowed = guard.check(added);
    if (!allowed) return failure_of(allowed);
  }
  if (const Result<void> made = is_file ? Result<void>() : make_folders(request.output); !made)
    return failure_of(made);
  return outputs;
}

int optimize_files(const OptRequest& request, PassFlags& passes, const CommonFlags& flags) {
  const Result<std::vector<Path>> outputs = plan_outputs(request, flags);
  if (!outputs) return report(outputs.error(), exit_usage);
  std::atomic<int> status = exit_done;
  const unsigned threads = passes.observes() || request.inputs.size() == 1 ? 1 : flags.threads();
  if (threads == 1) engine::use_worker_heap();
  parallel_for(request.inputs.size(), threads, [&](size_t at) {
    const std::string& input = request.inputs[at];
    if (const Result<void> done = optimize_file(request, input, (*outputs)[at], passes.observer(input));
        !done) {
      fmt::print(stderr, "{}: error: {}\n", input, done.error().message);
      status = exit_failed;
    }
  });
  passes.print_times();
  return status;
}

}  // namespace

int run_opt(Arguments& arguments) {
  OptRequest request;
  std::string level = "performance";
  std::string target;
  bool skip_validation = false;
  arguments.positionals("inputs", request.inputs, "Optimize these SPIR-V files.", Need::required);
  arguments.option(
      "-o,--output", "OUT", request.output,
      "Write to this file, to standard output if it is -, or to this folder if there are several inputs.",
      Need::required);
  arguments.option(
      "--optimize", "GOAL", level,
      "Optimize for performance (-O), for size (-Os) or not at all (none, -O0). The default is performance.");
  arguments.flag("-g,--debug", request.options.debug,
                 "Keep names, lines and source text. By default optimizing removes them.");
  arguments.option(
      "--target-env", "ENV", target,
      "Validate for vulkan1.0 to vulkan1.4, or for opengl4.5. The default is SPIR-V's universal rules.");
  arguments.flag("--skip-validation", skip_validation,
                 "Do not validate the input or the output. By default both are validated.");
  arguments.flag("--fast-math", request.options.fast_math,
                 "Allow rewrites that regroup floating-point operations. By default their grouping is kept.");
  arguments.flag("--preserve-bindings", request.options.preserve_bindings,
                 "Keep unused resources. By default they are removed.");
  arguments.comma_list("--lower", "NAMES", request.options.lower,
                       "Apply these lowerings, or every lowering with all. By default none is applied.");
  arguments.alias("-O", "--optimize=performance");
  arguments.alias("-Os", "--optimize=size");
  arguments.alias("-O0", "--optimize=none");
  PassFlags passes(arguments, request.options);
  const CommonFlags flags(arguments, {"--jobs", "--strict"});
  if (const std::optional<int> status = arguments.parse()) return *status;

  Result<void> known = passes.check();
  if (known) known = check_name("optimization goal", level, optimize_names);
  if (known && !target.empty()) known = check_name("target", target, spirv_target_names);
  if (!known) return report(known.error(), exit_usage);
  request.options.optimize = *parse_name<Optimize>(optimize_names, level);
  request.options.target = parse_name<Target>(target_names, target);
  request.options.validate = !skip_validation;
  request.strict = flags.strict;
  return optimize_files(request, passes, flags);
}

}  // namespace baker::cli
