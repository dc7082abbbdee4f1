#include "compiler/source/predefined.hpp"

#include "compiler/frontend/glslang.hpp"
#include "compiler/identity.hpp"
#include "support/serialize.hpp"

namespace baker::source {
namespace {

// A version that glslang refuses has no macros; the compile will say what is wrong with it.
std::string ask_glslang(const std::string& probe, const CompileOptions& options) {
  const std::string output = preprocess_with_glslang(probe, options).value_or("");
  const size_t open = output.find('{');
  if (open == std::string::npos) return {};
  const size_t start = output.find_first_not_of(' ', open + 1);
  return output.substr(start, output.find_last_not_of(" }\n") + 1 - start);
}

}  // namespace

std::string PredefinedMacros::value_of(std::string_view name, const std::string& version,
                                       const CompileOptions& options) {
  const std::string first_line = options.language == Language::glsl ? "#version " + version : "";
  const std::string probe = fmt::format("{0}\n#ifdef {1}\n{{ {1} }}\n#endif\n", first_line, name);
  const Hash key = hash_bytes(
      serialize(compiler_identity_hash(), probe, options.stage, options.target, options.front.spirv_minor));
  const std::scoped_lock lock(mutex_);
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  std::optional<std::string> answer = memo_.find ? memo_.find(key) : std::nullopt;
  if (!answer) {
    answer = ask_glslang(probe, options);
    if (memo_.store) memo_.store(key, *answer);
  }
  return answers_[key] = *answer;
}

}  // namespace baker::source
