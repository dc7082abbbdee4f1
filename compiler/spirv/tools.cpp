#include "compiler/spirv/tools.hpp"

#include <spirv-tools/libspirv.h>

#include <memory>

namespace baker::ir {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

Owned<spv_context> make_context(std::optional<Target> target = std::nullopt) {
  spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
  // A SPIRV-Tools from before Vulkan 1.4 has 1.3 as its closest rules, for the same version of SPIR-V.
  if (target && !spvParseTargetEnv(std::string(name_of(*target)).c_str(), &environment)) {
    environment = SPV_ENV_VULKAN_1_3;
  }
  return {spvContextCreate(environment), spvContextDestroy};
}

std::unexpected<Error> failure_from(spv_diagnostic diagnostic) {
  const Owned<spv_diagnostic> owner(diagnostic, spvDiagnosticDestroy);
  const std::string_view text = diagnostic != nullptr ? diagnostic->error : "SPIRV-Tools gave no reason";
  return fail("{}", text.substr(0, text.find_last_not_of('\n') + 1));
}

}  // namespace

Result<void> validate_spirv(std::span<const uint32_t> words, std::optional<Target> target, Layouts layouts) {
  const Owned<spv_validator_options> options(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  spvValidatorOptionsSetSkipBlockLayout(options.get(), layouts == Layouts::unchanged);
  spvValidatorOptionsSetScalarBlockLayout(options.get(),
                                          true);  // The most lenient rules still find an overlap.
  spvValidatorOptionsSetWorkgroupScalarBlockLayout(options.get(), true);
  spvValidatorOptionsSetFriendlyNames(options.get(), false);  // Naming every id costs a second parse.
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  if (spvValidateWithOptions(make_context(target).get(), options.get(), &binary, &diagnostic) !=
      SPV_SUCCESS) {
    return failure_from(diagnostic);
  }
  spvDiagnosticDestroy(diagnostic);
  return {};
}

Result<std::string> disassemble(std::span<const uint32_t> words, Heading heading) {
  const uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                         (heading == Heading::omit ? SPV_BINARY_TO_TEXT_OPTION_NO_HEADER : 0);
  spv_text text = nullptr;
  spv_diagnostic diagnostic = nullptr;
  if (spvBinaryToText(make_context().get(), words.data(), words.size(), style, &text, &diagnostic) !=
      SPV_SUCCESS) {
    return failure_from(diagnostic);
  }
  const Owned<spv_text> owner(text, spvTextDestroy);
  return std::string(text->str, text->length);
}

Result<std::vector<uint32_t>> assemble(std::string_view text, std::optional<Target> target) {
  spv_binary binary = nullptr;
  spv_diagnostic diagnostic = nullptr;
  if (spvTextToBinary(make_context(target).get(), text.data(), text.size(), &binary, &diagnostic) !=
      SPV_SUCCESS) {
    return failure_from(diagnostic);
  }
  const Owned<spv_binary> owner(binary, spvBinaryDestroy);
  return std::vector<uint32_t>(binary->code, binary->code + binary->wordCount);
}

}  // namespace baker::ir
