#include "baker/shadermake/call.hpp"

#include "config/shadermake_config.hpp"
#include "config/shadermake_syntax.hpp"
#include "support/files.hpp"
#include "support/spelling.hpp"
#include "support/text.hpp"

namespace baker::shadermake {
namespace {

/// Where the options go that ShaderMake needs and baker does not.
struct Ignored {
  bool flag = false;
  std::string value;
};

std::vector<config::ShaderMakeOption> options_of(Call& call, Ignored& ignored) {
  Call::Build& build = call.build;
  Call::Compile& compile = call.compile;
  // clang-format off
  return {
      {'p', "platform", &build.platform, "DXIL or SPIRV (required)"},
      {'c', "config", &build.config, "The file that lists the shaders (required)"},
      {'o', "out", &build.out, "The output folder (required)"},
      {0, "compiler", &build.compiler, "The path of dxc or slangc (required)"},
      {'b', "binary", &build.binary, "Write each permutation as a binary"},
      {0, "header", &build.header, "Write each permutation as a C array"},
      {'B', "binaryBlob", &build.binary_blob, "Write the permutations of each shader as one blob"},
      {'H', "headerBlob", &build.header_blob, "Write that blob as a C array"},
      {'I', "include", &build.include_dirs, "Look for includes in this folder"},
      {'D', "define", &build.defines, "Define NAME or NAME=value in every shader"},
      {0, "sourceDir", &build.source_dir, "Where the sources are (default: the config's folder)"},
      {0, "ignoreConfigDir", &build.ignores_config_dir, "Start -I and --sourceDir at the working folder, not the config's"},
      {0, "outputExt", &build.extension, "The outputs' extension, with its dot (default: .dxil or .spirv)"},
      {0, "flatten", &build.is_flat, "Leave the sources' folders out of the outputs' paths"},
      {'m', "shaderModel", &compile.shader_model, "The shader model (default: 6_5)"},
      {'O', "optimization", &compile.optimization, "The optimization level, from 0 to 3 (default: 3)"},
      {'X', "compilerOptions", &compile.options, "More arguments for the compiler, separated by spaces"},
      {0, "WX", &compile.warnings_are_errors, "Treat warnings as errors"},
      {0, "allResourcesBound", &compile.all_resources_bound, "Give dxc -all_resources_bound"},
      {0, "PDB", &compile.pdb, "Write DXIL's debug information to a folder PDB beside the binary"},
      {0, "embedPDB", &compile.embeds_pdb, "Keep debug information in the binary"},
      {0, "stripReflection", &compile.strips_reflection, "Leave the reflection out of DXIL"},
      {0, "matrixRowMajor", &compile.row_major, "Store matrices by rows"},
      {0, "hlsl2021", &compile.hlsl_2021, "Read HLSL 2021"},
      {0, "slang", &compile.slang, "The compiler is slangc"},
      {0, "slangHLSL", &compile.slang_hlsl, "Have slangc read HLSL, with unscoped enums"},
      {0, "vulkanVersion", &compile.vulkan_version, "The version of Vulkan (default: 1.3)"},
      {0, "vulkanMemoryLayout", &compile.memory_layout, "The layout of buffers: dx, gl or scalar"},
      {0, "spirvExt", &compile.spirv_extensions, "Allow an extension besides KHR and SPV_EXT_descriptor_indexing"},
      {0, "sRegShift", &compile.s_shift, "Add this to sampler registers in spaces 0 to 7 (default: 100)"},
      {0, "tRegShift", &compile.t_shift, "The same for texture registers (default: 200)"},
      {0, "bRegShift", &compile.b_shift, "The same for constant buffers (default: 300)"},
      {0, "uRegShift", &compile.u_shift, "The same for unordered access views (default: 400)"},
      {0, "noRegShifts", &compile.has_no_shifts, "Shift no registers"},
      {'f', "force", &call.force, "Write every output again"},
      {0, "serial", &call.serial, "Compile one permutation at a time"},
      {0, "project", &call.project, "A name for the summary line"},
      {0, "colorize", &call.colorize, "Colour the messages"},
      {0, "continue", &ignored.flag, "Ignored: a failure never stops the other shaders"},
      {0, "relaxedInclude", &ignored.value, "Ignored: an edit to any include that is read counts"},
      {0, "retryCount", &ignored.value, "Ignored"},
      {0, "compactProgress", &ignored.flag, "Ignored"},
      {0, "verbose", &ignored.flag, "Ignored"},
      {0, "cache", &call.cache, "The cache (default: $BAKER_CACHE, or in your cache folder)"},
      {0, "no-cache", &call.no_cache, "Use no cache"},
      {'j', "jobs", &call.jobs, "Compile so many permutations at once (default: every core)"},
      {0, "json", &call.json, "Print the counts as JSON"},
      {'h', "help", &call.help, "Print this text"},
  };
  // clang-format on
}

Result<void> check(const Call& call) {
  const auto& [build, compile] = std::tie(call.build, call.compile);
  if (build.platform == "DXBC" || equals_ignoring_case(Path(build.compiler).stem(), "fxc"))
    return fail(
        "baker does not run FXC, and so makes no DXBC; keep ShaderMake for that platform, or use -p DXIL "
        "with dxc");
  for (const auto& [value, name] : {std::pair(&build.platform, "--platform"),
                                    {&build.config, "--config"},
                                    {&build.out, "--out"},
                                    {&build.compiler, "--compiler"}}) {
    if (value->empty()) return fail("{} is required", name);
  }
  if (build.platform != "SPIRV" && !call.is_dxil())
    return fail("--platform takes DXIL or SPIRV, not {}", quote(build.platform));
  if (!build.binary && !build.header && !build.binary_blob && !build.header_blob)
    return fail("one of --binary, --header, --binaryBlob and --headerBlob is required");
  if (!is_regular_file(build.compiler)) return fail("there is no compiler {}", build.compiler);
  if (!config::is_shadermake_model(compile.shader_model))
    return fail("--shaderModel takes a model such as 6_5, not {}", quote(compile.shader_model));
  if (!compile.memory_layout.empty() && call.is_dxil()) return fail("--vulkanMemoryLayout is only for SPIRV");
  if (call.jobs == 0U) return fail("--jobs takes a number from 1");
  return {};
}

}  // namespace

Result<Call> parse_call(std::span<const std::string> words) {
  Call call;
  Ignored ignored;
  Result<void> parsed = config::parse_shadermake_options(words, options_of(call, ignored));
  if (parsed && !call.help) parsed = check(call);
  return parsed ? Result<Call>(std::move(call)) : failure_of(parsed);
}

std::string help_text() {
  std::string text =
      "Compile a config file with the command line of ShaderMake.\n\n"
      "Usage: baker shadermake -p DXIL|SPIRV -c CONFIG -o DIR --compiler PATH -b|--header|-B|-H "
      "[OPTIONS]\n\nOptions:\n";
  Call call;
  Ignored ignored;
  for (const auto& [letter, name, value, help] : options_of(call, ignored)) {
    const std::string spelling = fmt::format("{}--{}{}", letter != 0 ? std::string{'-', letter, ','} : "",
                                             name, std::holds_alternative<bool*>(value) ? "" : " VALUE");
    text += fmt::format("  {:<28}{}\n", spelling, help);
  }
  return text;
}

}  // namespace baker::shadermake
