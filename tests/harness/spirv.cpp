#include "tests/harness/spirv.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace baker::test {
namespace {

constexpr spv_target_env environment = SPV_ENV_VULKAN_1_2;

// In the order of Stage.
constexpr EShLanguage languages[] = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangIntersect,
    EShLangAnyHit,  EShLangClosestHit,  EShLangMiss,           EShLangCallable};

/// One of SPIRV-Tools' classes, with the messages that it has given.
template <class Tool>
struct Reporting : Tool {
  Reporting() : Tool(environment) {
    this->SetMessageConsumer([this](spv_message_level_t, const char*, const spv_position_t&,
                                    const char* text) { messages.append(text).append("\n"); });
  }

  void require(bool succeeded) const {
    if (!succeeded) throw std::runtime_error(messages);
  }

  std::string messages;
};

}  // namespace

std::vector<uint32_t> compile_glsl(std::string_view text, Stage stage) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  const EShLanguage language = languages[static_cast<size_t>(stage)];
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* characters = text.data();
  const auto length = static_cast<int>(text.size());

  glslang::TShader shader(language);
  shader.setStringsWithLengths(&characters, &length, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), 450, false, rules)) throw std::runtime_error(shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) throw std::runtime_error(program.getInfoLog());
  std::vector<uint32_t> module;
  glslang::GlslangToSpv(*program.getIntermediate(language), module);
  return module;
}

std::vector<uint32_t> assemble(std::string_view text) {
  Reporting<spvtools::SpirvTools> tools;
  std::vector<uint32_t> module;
  tools.require(tools.Assemble(text.data(), text.size(), &module));
  return module;
}

std::string disassemble(std::span<const uint32_t> module, Ids ids) {
  Reporting<spvtools::SpirvTools> tools;
  std::string text;
  const uint32_t options = ids == Ids::named ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0;
  tools.require(tools.Disassemble(module.data(), module.size(), &text, options));
  return text;
}

std::string validation_errors(std::span<const uint32_t> module) {
  Reporting<spvtools::SpirvTools> tools;
  return tools.Validate(module.data(), module.size()) ? "" : "invalid: " + tools.messages;
}

std::vector<uint32_t> run_spirv_opt(std::span<const uint32_t> module) {
  Reporting<spvtools::Optimizer> optimizer;
  optimizer.RegisterPerformancePasses();
  std::vector<uint32_t> optimized;
  optimizer.require(optimizer.Run(module.data(), module.size(), &optimized));
  return optimized;
}

std::vector<uint32_t> words_of(std::string_view bytes) {
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0) throw std::runtime_error("not a file of words");
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

}  // namespace baker::test
