#include "compiler/source/predefined.hpp"

#include "compiler/frontend/dxc.hpp"
#include "compiler/frontend/glslang.hpp"
#include "compiler/identity.hpp"
#include "compiler/job.hpp"
#include "compiler/source/dxc_macros.hpp"
#include "compiler/source/known_macros.hpp"
#include "support/serialize.hpp"

namespace baker::source {
namespace {

std::string question_about(const std::string& name) {
  return fmt::format("#ifdef {0}\n{{ {0} }}\n#endif\n", name);
}

std::string value_in_answer(const std::string& output) {
  const size_t open = output.find('{');
  if (open == std::string::npos) return {};
  const size_t start = output.find_first_not_of(' ', open + 1);
  return output.substr(start, output.find_last_not_of(" }\r\n") + 1 - start);
}

Result<std::string> ask_dxc(const MacroProbe& probe) {
  // The pasted word shows that what came back is the work of a preprocessor.
  const Result<std::string> output = preprocess_with_dxc(
      "#define JOIN(a, b) a##b\nJOIN(pre, processed_by_dxc)\n" + question_about(probe.name), probe.options,
      probe.dxc);
  if (!output) return output;
  if (!output->contains("preprocessed_by_dxc")) return fail("dxc -P wrote no preprocessed text");
  return value_in_answer(*output);
}

}  // namespace

std::string version_line(const std::string& version, const CompileOptions& options) {
  return options.language == Language::glsl ? "#version " + version : "";
}

std::string ask_glslang(const std::string& name, const std::string& version, const CompileOptions& options) {
  // A version that glslang refuses has no macros; the compile will say what is wrong with it.
  return value_in_answer(
      preprocess_with_glslang(version_line(version, options) + '\n' + question_about(name), options)
          .value_or(""));
}

Result<std::string> answer(const MacroProbe& probe) {
  return probe.options.compiler == Compiler::dxc ? ask_dxc(probe)
                                                 : ask_glslang(probe.name, probe.version, probe.options);
}

Result<std::string> PredefinedMacros::value_of(std::string_view name, const std::string& version,
                                               const CompileOptions& options) {
  if (const std::optional<std::string_view> known = known_macro(name, version, options))
    return std::string(*known);
  const Hash key =
      hash_bytes(serialize(compiler_identity_hash(), std::string(name), version_line(version, options),
                           options.stage, options.target, options.front.spirv_minor));
  return ask(key, {std::string(name), version, options});
}

Result<std::string> PredefinedMacros::value_in_dxc(std::string_view name, const ExternalCompiler& dxc,
                                                   const CompileOptions& options) {
  if (std::optional<std::string> known = known_dxc_macro(name, options)) return std::move(*known);
  if (!dxc.identity || dxc.unidentified) return fail("dxc cannot be asked for its value");
  MacroProbe probe{.name = std::string(name), .options = options, .dxc = *dxc.identity};
  probe.options.entry = "main";  // So that the entry points of a stage share the answer.
  return ask(hash_bytes(serialize(compiler_identity_hash(), probe)), probe);
}

Result<std::string> PredefinedMacros::ask(const Hash& key, const MacroProbe& probe) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = answers_.try_emplace(key);
  if (is_new) known->second = prober_ ? prober_(key, probe) : answer(probe);
  return known->second;
}

}  // namespace baker::source
