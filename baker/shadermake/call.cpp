#include "baker/shadermake/call.hpp"

#include "config/shadermake_config.hpp"
#include "config/shadermake_syntax.hpp"
#include "support/files.hpp"
#include "support/help_entry.hpp"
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
      {'p', "platform", &build.platform, "Compile to DXIL or to SPIRV. This flag is required."},
      {'c', "config", &build.config, "Read the list of shaders from this file. This flag is required."},
      {'o', "out", &build.out, "Write the outputs to this folder. This flag is required."},
      {0, "compiler", &build.compiler, "Run the dxc or slangc at this path. This flag is required."},
      {'b', "binary", &build.binary, "Write each permutation as a binary."},
      {0, "header", &build.header, "Write each permutation as a C array."},
      {'B', "binaryBlob", &build.binary_blob, "Write the permutations of each shader as one blob."},
      {'H', "headerBlob", &build.header_blob, "Write the blob of each shader as a C array."},
      {'I', "include", &build.include_dirs, "Search this folder for included files."},
      {'D', "define", &build.defines, "Define NAME or NAME=value in every shader."},
      {0, "sourceDir", &build.source_dir,
       "Read the sources from this folder. The default is the config file's folder."},
      {0, "ignoreConfigDir", &build.ignores_config_dir,
       "Resolve -I and --sourceDir from the working folder. By default they start at the config file's."},
      {0, "outputExt", &build.extension,
       "Give the outputs this extension, with its dot. The default is .dxil or .spirv."},
      {0, "flatten", &build.is_flat,
       "Leave the sources' folders out of the outputs' paths. By default they are kept."},
      {'m', "shaderModel", &compile.shader_model, "Compile for this shader model. The default is 6_5."},
      {'O', "optimization", &compile.optimization, "Optimize at this level, from 0 to 3. The default is 3."},
      {'X', "compilerOptions", &compile.options,
       "Pass these arguments, separated by spaces, to the compiler."},
      {0, "WX", &compile.warnings_are_errors, "Treat warnings as errors. By default they are only printed."},
      {0, "allResourcesBound", &compile.all_resources_bound, "Pass -all_resources_bound to dxc."},
      {0, "PDB", &compile.pdb, "Write DXIL's debug information to a folder named PDB beside the binary."},
      {0, "embedPDB", &compile.embeds_pdb, "Keep debug information in the binary. By default there is none."},
      {0, "stripReflection", &compile.strips_reflection,
       "Leave the reflection out of DXIL. By default it is kept."},
      {0, "matrixRowMajor", &compile.row_major,
       "Store matrices by rows. By default they are stored by columns."},
      {0, "hlsl2021", &compile.hlsl_2021,
       "Read the sources as HLSL 2021. The default is the compiler's own version."},
      {0, "slang", &compile.slang, "Treat the compiler as slangc. By default it is treated as dxc."},
      {0, "slangHLSL", &compile.slang_hlsl,
       "Have slangc read HLSL, with unscoped enums. By default it reads Slang."},
      {0, "vulkanVersion", &compile.vulkan_version,
       "Compile for this version of Vulkan. The default is 1.3."},
      {0, "vulkanMemoryLayout", &compile.memory_layout,
       "Lay out buffers by the dx, gl or scalar rules. The default is the compiler's own."},
      {0, "spirvExt", &compile.spirv_extensions,
       "Allow this SPIR-V extension. By default only KHR and SPV_EXT_descriptor_indexing are allowed."},
      {0, "sRegShift", &compile.s_shift,
       "Add this to the sampler registers in spaces 0 to 7. The default is 100."},
      {0, "tRegShift", &compile.t_shift,
       "Add this to the texture registers in spaces 0 to 7. The default is 200."},
      {0, "bRegShift", &compile.b_shift,
       "Add this to the constant buffer registers in spaces 0 to 7. The default is 300."},
      {0, "uRegShift", &compile.u_shift,
       "Add this to the unordered access registers in spaces 0 to 7. The default is 400."},
      {0, "noRegShifts", &compile.has_no_shifts, "Do not shift any register."},
      {'f', "force", &call.force,
       "Write every output again. By default an output that is up to date is left alone."},
      {0, "serial", &call.serial, "Compile one permutation at a time. By default every core is used."},
      {0, "project", &call.project, "Put this name in the summary line."},
      {0, "colorize", &call.colorize, "Colour the messages."},
      {0, "continue", &ignored.flag, "This flag is ignored, since a failure never stops the other shaders."},
      {0, "relaxedInclude", &ignored.value,
       "This flag is ignored, since an edit to any included file causes a compile."},
      {0, "retryCount", &ignored.value, "This flag is accepted and ignored."},
      {0, "compactProgress", &ignored.flag, "This flag is accepted and ignored."},
      {0, "verbose", &ignored.flag, "This flag is accepted and ignored."},
      {0, "cache", &call.cache,
       "Use this file as the cache. The default is $BAKER_CACHE, or else a file in your cache folder."},
      {0, "no-cache", &call.no_cache, "Do not read or write the cache."},
      {'j', "jobs", &call.jobs,
       "Compile this many permutations at once. The default is the number of cores."},
      {0, "json", &call.json, "Print the counts as JSON."},
      {'h', "help", &call.help, "Print this text."},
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
    text += help_entry(spelling, help, 30);
  }
  return text;
}

}  // namespace baker::shadermake
